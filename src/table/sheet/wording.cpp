#include "table/sheet/wording.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "table/rules/value.h"

namespace sheaf {
namespace {

// Each list starts and ends with a space.
constexpr std::string_view kCommonNames =
    " id no nr number code sku ref reference name date time year month period description text comment type category "
    "status account amount value price cost qty quantity units count rate currency item product article customer "
    "client supplier vendor employee department region country city town address email phone colour color size weight "
    "datum betrag menge preis konto artikel kunde bezeichnung nom montant prix quantité produit libellé compte nome "
    "importo prezzo quantità codice descrizione cliente prodotto nombre fecha importe precio cantidad código producto ";
constexpr std::string_view kUnits =
    " % ‰ # $ € £ ¥ eur usd gbp chf jpy cny inr keur kusd kgbp kchf meur musd teur k€ m€ t€ k$ m$ £m £k $m $k €m €k "
    "000 000s '000 £000 $000 thousands millions mio tsd kg g mg t lb lbs l ml m km cm mm m2 m3 m² m³ ha s sec ms min h "
    "hrs hours days pcs pieces stk units fte kw kwh mw mwh v mv ma hz pa kpa bar °c °f degc ppm percent ";
// They start a note when a colon follows, or nothing.
constexpr std::string_view kNoteNouns =
    " note notes nb n.b source sources footnote footnotes legend disclaimer remarks quelle quellen hinweis anmerkung "
    "anmerkungen stand fonte fuente nota notas remarque bron źródło источник примечание ";
// They start a note when a date, a colon or one of kAfterNoteStart follows, or nothing.
constexpr std::string_view kNoteStarts =
    " generated printed exported downloaded extracted prepared copyright confidential eof trailer erstellt gedruckt "
    "généré imprimé generato stampato generado ";
constexpr std::string_view kNotePrefixes[] = {"*",
                                              "†",
                                              "‡",
                                              "©",
                                              "¹",
                                              "²",
                                              "³",
                                              "# ",
                                              "##",
                                              "※",
                                              "备注",
                                              "備考",
                                              "注:",
                                              "注：",
                                              "资料来源",
                                              "数据来源",
                                              "出典",
                                              "ende de",
                                              "fin du ",
                                              "created on",
                                              "created by",
                                              "created at",
                                              "report generated",
                                              "run on",
                                              "run date",
                                              "as of ",
                                              "last updat",
                                              "row count",
                                              "record count",
                                              "number of rec",
                                              "number of rows"};
constexpr std::string_view kAfterNoteStart = " on at by from with for am von mit le par il da el por ";
constexpr std::string_view kEnded = " file report data list export statement table document records extract sheet ";
constexpr std::string_view kProseWords =
    " is are was were be been has have may not this these all only per as see please include includes exclude excludes "
    "excluding including subject ist sind wird werden ohne alle nicht est sont tous hors sono tutti esclusa son todos ";
constexpr std::string_view kTitleWords =
    " report statement export summary overview list listing ledger confidential ltd limited inc llc plc gmbh ag spa "
    "srl "
    "sa bv bericht übersicht liste rapport rapporto elenco informe ";
constexpr std::string_view kCoverWords =
    " cover readme read notes info information instructions about contents index intro introduction title help "
    "disclaimer deckblatt hinweise inhalt anleitung sommaire lisez copertina istruzioni portada instrucciones ";
constexpr std::string_view kCounted = " row rows record records lines zeilen datensätze lignes righe filas registros ";

// In small letters.
std::vector<std::string> words_of(std::string_view text, std::string_view separators) {
  std::string folded = fold_case(text.substr(0, 200));
  std::ranges::replace_if(folded, [&](char c) { return separators.contains(c); }, ' ');
  std::vector<std::string> words = split(folded, ' ');
  std::erase(words, "");
  return words;
}

}  // namespace

bool is_common_name(std::string_view text) {
  const std::vector<std::string> words = words_of(text, "_.");
  return !words.empty() && words.size() <= 3 && lists_word(kCommonNames, words.back());
}

bool is_cover_name(std::string_view sheet) {
  const std::vector<std::string> words = words_of(sheet, "_-.");
  return !words.empty() && words.size() <= 2 && lists_word(kCoverWords, words[0]);
}

bool is_unit(std::string_view text) {
  text = trim(text);
  if (text.size() > 24 || text.empty() || is_placeholder(text)) return false;
  if ((text.starts_with('(') && text.ends_with(')')) || (text.starts_with('[') && text.ends_with(']'))) return true;
  const std::vector<std::string> words = words_of(text, "/");
  return !words.empty() &&
         std::ranges::all_of(words, [](const std::string& word) { return word == "in" || lists_word(kUnits, word); });
}

bool is_marked_note(std::string_view text) {
  const std::string folded = fold_case(trim(text).substr(0, 200));
  const auto starts = [&](std::string_view prefix) { return folded.starts_with(prefix); };
  if (folded.size() > 2 && std::ranges::any_of(kNotePrefixes, starts)) return true;
  const std::vector<std::string> words = words_of(folded, ":()<>[]-=");
  if (words.empty()) return false;
  const bool alone = words.size() == 1;
  if (lists_word(kNoteStarts, words[0])) {
    return alone || lists_word(kAfterNoteStart, words[1]) || is_digit(words[1][0]) || folded.contains(':') ||
           words[0] == "copyright";
  }
  if (is_page_number(folded)) return true;
  if (lists_word(kNoteNouns, words[0]) && (alone || folded.substr(0, words[0].size() + 4).contains(':'))) return true;
  if (words[0] == "end") return alone || lists_word(kEnded, words.back());
  // "(1) Restated", "3 rows selected", "Total records: 3"
  const bool numbered = parse_integer(words[0]).has_value();
  if (numbered && words[0].size() <= 2 && !alone && folded.substr(0, 4).contains(')')) return true;
  if (numbered) return !alone && lists_word(kCounted, words[1]);
  const std::size_t noun = words[0] == "total" && !alone ? 1 : 0;
  return lists_word(kCounted, words[noun]) && (noun == 1 || folded.contains(':'));
}

bool is_sentence(std::string_view text) {
  text = trim(text);
  const auto spaces = std::ranges::count(text, ' ');
  const bool unspaced_script = text.size() >= 18 && static_cast<unsigned char>(text[0]) >= 0xE3;
  return spaces >= 2 || unspaced_script || (spaces == 1 && (text.ends_with('.') || text.contains(':')));
}

bool is_prose(std::string_view text) {
  const std::vector<std::string> words = words_of(text, ",.:;");
  const bool has_small_word =
      std::ranges::any_of(words, [](const std::string& word) { return lists_word(kProseWords, word); });
  return words.size() >= 3 ? has_small_word || (words.size() >= 5 && trim(text).ends_with('.')) : text.ends_with("。");
}

bool is_like_title(std::string_view text) {
  const std::vector<std::string> words = words_of(text, ",.:-/");
  return words.size() > 1 && std::ranges::any_of(words, [](const std::string& word) {
           const auto year = parse_integer(word);
           return year ? is_likely_year(*year) : lists_word(kTitleWords, word);
         });
}

bool is_page_number(std::string_view text) {
  if (text.size() < 6 || text.size() > 24 || !is_digit(text.back())) return false;
  const std::vector<std::string> words = words_of(text, ":/");
  return words.size() >= 2 && lists_word(" page seite pagina página ", words[0]) && parse_integer(words[1]);
}

bool is_rule(const RowView& row) {
  std::size_t longest = 0;
  for (const Cell& cell : row.cells) {
    if (cell.kind != CellKind::text || (!is_rule_mark(cell.characters[0]) && cell.characters[0] != ' ')) return false;
    if (!std::ranges::all_of(cell.text(), [](char c) { return is_rule_mark(c) || c == ' '; })) return false;
    longest = std::max(longest, trim(cell.text()).size());
  }
  // One or two dashes stand for a missing value.
  return longest >= 3;
}

}  // namespace sheaf
