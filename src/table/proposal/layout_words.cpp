#include "table/proposal/layout_words.h"

#include <fmt/format.h>

#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "table/layout_settings.h"

namespace sheaf::proposal {
namespace {

using Sentences = std::vector<std::string>;

std::string quoted_list(const Json& settings, const char* key) {
  return list_quoted(settings[key].get<Sentences>(), 5);
}
std::string quoted_text(const Json& settings, const char* key) { return in_quotes(settings[key].get<std::string>()); }

void describe_place(const Json& settings, Sentences& words) {
  if (settings.contains("sheet")) {
    const bool is_pattern = settings.value("sheet", "").contains('*');
    words.push_back(
        fmt::format("{} {}.", is_pattern ? "Stacks the sheets" : "Reads the sheet", quoted_text(settings, "sheet")));
  }
  if (settings.contains("range")) words.push_back(fmt::format("Reads the cells {}.", settings.value("range", "")));
  if (settings.contains("row_names")) words.emplace_back("The names start over the second column.");
  if (settings.value("transpose", false)) words.emplace_back("Swaps rows and columns.");
  const std::string header = settings.value("header", "1");
  const std::string height =
      settings.contains("header_rows") ? fmt::format("has {} rows and ", settings.value("header_rows", 1)) : "";
  if (settings.contains("header_at")) {
    words.push_back(fmt::format("The header {}starts at {}.", height, quoted_text(settings, "header_at")));
  } else if (header == "none") {
    words.emplace_back("There is no header, so the columns are numbered.");
  } else if (header != "1" || !height.empty()) {
    words.push_back(fmt::format("The header {}starts in row {}.", height, header));
  }
  if (settings.contains("stop_at"))
    words.push_back(fmt::format("The table ends before {}.", quoted_text(settings, "stop_at")));
  if (settings.contains("stop_at_gap")) words.emplace_back("The table ends at its first empty row.");
}

std::string describe_unpivot(const Json& unpivot) {
  Sentences names = unpivot["names"].get<Sentences>();
  const bool has_measures = std::erase(names, Unpivot::kValueLevel) > 0;
  if (!has_measures) names.push_back(unpivot.value("value", "value"));
  return fmt::format("All columns{} become rows, with {}{}.",
                     unpivot["keep"].empty() ? "" : " but " + quoted_list(unpivot, "keep"), list_quoted(names),
                     has_measures ? " and a column for each measure" : "");
}

void describe_shape(const Json& settings, Sentences& words) {
  if (settings.contains("cells")) {
    Sentences names;
    for (const auto& [name, where] : settings["cells"].items()) names.push_back(name);
    words.push_back(fmt::format("Title cells give {}.", list_quoted(names, 5)));
  }
  if (settings.contains("sections"))
    words.push_back(fmt::format("Headings go into {}.", quoted_list(settings, "sections")));
  if (settings.contains("fill_down"))
    words.push_back(fmt::format("Empty cells in {} take the value above.", quoted_list(settings, "fill_down")));
  if (settings.contains("unpivot")) words.push_back(describe_unpivot(settings["unpivot"]));
}

void describe_values(const Json& settings, Sentences& words) {
  if (settings.contains("total_labels"))
    words.push_back(fmt::format("{} must add up as totals.", quoted_list(settings, "total_labels")));
  if (settings.contains("skip_labels"))
    words.push_back(fmt::format("Leaves out {} unchecked.", quoted_list(settings, "skip_labels")));
  if (settings.contains("totals_row"))
    words.emplace_back("The totals are not the sums of the other figures, and stay in the table.");
  if (settings.contains("accept_findings"))
    words.emplace_back("All that stands under the header is read as rows, even what looks like another table.");
  if (settings.contains("null_values"))
    words.push_back(fmt::format("Reads {} as no value.", quoted_list(settings, "null_values")));
  if (settings.contains("decimal_separator")) {
    words.push_back(settings["decimal_separator"] == "." ? "Reads 1,234.5 with a decimal point."
                                                         : "Reads 1.234,5 with a decimal comma.");
  }
  if (settings.contains("date_order"))
    words.push_back(fmt::format("Dates have the {} first.", settings["date_order"] == "dmy" ? "day" : "month"));
}

}  // namespace

std::string describe_layout(const Json& settings) {
  Sentences words;
  describe_shape(settings, words);
  if (words.empty() && !settings.contains("transpose")) words.emplace_back("The table as it stands.");
  describe_place(settings, words);
  describe_values(settings, words);
  return join(words, " ");
}

}  // namespace sheaf::proposal
