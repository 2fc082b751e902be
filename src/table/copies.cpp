#include "table/copies.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "base/file.h"
#include "base/glob.h"
#include "base/text.h"
#include "table/doubts.h"

namespace sheaf {
namespace {

// A file's name without the marks of a copy or a version.
struct CopyName {
  std::string original;  // With its folder and extension, in folded case.
  bool is_original = true;
  bool is_version = false;  // x_v2, which says that it replaces x_v1 even where there is no x.
};

// As Windows, macOS, browsers, SharePoint, Google Drive and Dropbox name copies, and as people name versions.
CopyName copy_name(const std::string& path) {
  static const RE2 kStart(R"(^(copy of|copia di|copia de|cópia de|kopie von|kopie van|copie de|kopia av|копия) )");
  static const RE2 kCopyEnd(
      R"(( ?\([1-9]\d?\)| \([^()]*conflict[^()]*\)|[ _-]+(copy|copia|cópia|kopie|copie|kopia|копия|副本|コピー)( \d\d?)?)"
      R"(|[ _-]+\(?(final|new|old|updated|corrected|revised|fixed|latest|backup|bak|draft|neu|alt)\d?\)?)$)");
  static const RE2 kVersionEnd(R"([ _.-]+\(?(v|ver|version|rev)[ _.]?\d\d?([._]\d\d?)?\)?$)");
  const std::string folded = fold_case(path);
  if (file_extension(folded).empty()) return {folded};
  const std::size_t start = folded.size() - file_name(folded).size();
  const std::size_t end = folded.size() - file_extension(folded).size() - 1;
  std::string stem = folded.substr(start, end - start);
  CopyName name;
  for (int marks = 0; marks < 8; ++marks) {
    const bool is_version = RE2::Replace(&stem, kVersionEnd, "");
    if (!is_version && !RE2::Replace(&stem, kCopyEnd, "") && !RE2::Replace(&stem, kStart, "")) break;
    name.is_original = false;
    name.is_version |= is_version;
  }
  name.original = folded.substr(0, start) + stem + folded.substr(end);
  return name;
}

Fix leaving_out(const std::string& path) {
  return {fmt::format("Leave out {}", file_name(path)), {{"exclude", Json::array({literal_pattern(path)})}}};
}

Finding copy_doubt(const char* code, std::string message, const FileRows& file, const FileRows& other) {
  Finding doubt = make_error(code, std::move(message),
                             fmt::format("Delete the one that does not belong, or leave it out with exclude. If both "
                                         "belong in the table, add {} to accept_findings.",
                                         code),
                             {.file = file.path});
  doubt.fixes.push_back(leaving_out(file.path));
  if (!other.settled) doubt.fixes.push_back(leaving_out(other.path));
  doubt.fixes.push_back(accepting("Read both", code));
  return doubt;
}

// Monday's stock can well be Tuesday's, and a row or two can be the same by chance.
bool may_be_the_same(const FileRows& left, const FileRows& right) {
  static const RE2 kPeriod(R"(\d|(?i)(jan|feb|mar|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])\pL*)");
  const auto without_period = [](std::string path) {
    RE2::GlobalReplace(&path, kPeriod, "");
    return path;
  };
  return left.rows < 3 || without_period(left.path) == without_period(right.path);
}

}  // namespace

Copies find_copies(std::span<const FileRows> files, bool may_leave_out) {
  Copies copies{std::vector<bool>(files.size())};
  if (files.size() < 2) return copies;
  std::vector<CopyName> names;
  names.reserve(files.size());
  for (const FileRows& file : files) names.push_back(copy_name(file.path));
  // Each file is compared with those before it: what the table has, then originals, then the rest.
  std::vector<std::size_t> order(files.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(
      order, {}, [&](std::size_t index) { return std::pair(!files[index].settled, !names[index].is_original); });

  using Key = std::pair<std::string, std::string>;
  std::map<Key, std::size_t> by_name;
  std::map<Key, std::size_t> by_rows;
  std::map<Key, std::size_t> by_both;
  for (const std::size_t index : order) {
    const FileRows& file = files[index];
    const CopyName& name = names[index];
    if (file.rows == 0) continue;
    const std::size_t twin = by_both.try_emplace({file.group + name.original, file.digest}, index).first->second;
    const std::size_t namesake = by_name.try_emplace({file.group, name.original}, index).first->second;
    const std::size_t alike =
        file.is_gone ? index : by_rows.try_emplace({file.group, file.digest}, index).first->second;
    if (file.settled) continue;
    const bool related =
        name.is_original != names[namesake].is_original || name.is_version || names[namesake].is_version;
    if (twin != index && may_leave_out) {
      copies.left_out[index] = true;
      copies.findings.push_back(make_notice(
          "copy_left_out",
          fmt::format("left out {}, which is a copy of {} with the same rows.", file_name(file.path), files[twin].path),
          "Nothing needs doing.", {.file = file.path}));
    } else if (twin == index && namesake != index && related) {
      const FileRows& other = files[namesake];
      copies.findings.push_back(copy_doubt(
          "copy_name",
          fmt::format(
              "this and {} are named like copies or versions of one file, and their rows differ ({} against {}).",
              other.path, count_of(file.rows, "row"), with_thousands(other.rows)),
          file, other));
    } else if (alike != index && (twin != index || !may_be_the_same(file, files[alike]))) {
      copies.findings.push_back(copy_doubt(
          "duplicate_rows",
          fmt::format("its rows are the same as those of {}, and would be in the table twice.", files[alike].path),
          file, files[alike]));
    }
  }
  return copies;
}

}  // namespace sheaf
