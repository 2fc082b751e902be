#include "sql/unpivot_stand_in.h"

#include <re2/re2.h>

#include <utility>

namespace sheaf {

// Only keywords, stars and type names are replaced, and never a quote or the mark of a comment. So whatever could name
// a table or a function is still there for the parser to see, even where a match lies within a text. Each replacement
// holds a form feed: that is white space in SQL, and within a quoted name it makes one that no other name can equal.
std::string unpivot_stand_in(std::string sql) {
  constexpr std::pair<const char*, const char*> kReplacements[] = {
      {R"((?i)\bcolumns(\s*\())", "row\f\\1"},
      {R"((?i)([\s(,.])\*(\s*)exclude(\s*\())", "\\1row\f\\2\\3"},
      {R"((?i)([\s(,])\*(\s*)exclude(\s))", "\\1\f\\2\\3"},
      {R"((?i)(\bon\s+|\bin\s*\(\s*|\f\s*\(\s*)\*([\s);]|$))", "\\1row\f()\\2"},
      {R"((?i)::(?:varchar|text|double|float|bigint|integer|int|decimal(?:\([\d, ]*\))?)([\s,);]|$))", "\f\\1"},
  };
  if (sql.contains('\f')) return sql;
  for (const auto& [pattern, replacement] : kReplacements) RE2::GlobalReplace(&sql, RE2(pattern), replacement);
  return sql;
}

}  // namespace sheaf
