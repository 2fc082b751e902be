#include "table/proposal/shape_refusal.h"

#include <algorithm>
#include <array>

#include "table/proposal/propose.h"

namespace sheaf {
namespace {

constexpr std::string_view kShapeCodes[] = {"header_in_doubt", "header_like_data",  "header_not_found",
                                            "missing_name",    "repeated_name",     "second_table",
                                            "two_row_header",  "title_above_header"};

}  // namespace

void offer_layout(Workbook& workbook, const std::string& path, const SheetSettings& settings, const Effort& effort,
                  Findings& findings) {
  // Whoever wanted the table as it stands is offered another shape only if that is far likelier.
  constexpr double kConvincing = 0.7;
  const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
  // Under a layout, a sheet of another shape is the sender's mistake, which new settings would only hide.
  if (!std::ranges::contains(kShapeCodes, error->code) || settings.layout.reshapes() || settings.layout.places_header())
    return;

  const Json written = Json::parse(settings.written);
  Json given = written;
  if (!given.contains("sheet") && !error->place.sheet.empty() && workbook.sheets().size() > 1)
    given["sheet"] = error->place.sheet;
  SampledWorkbook sample(workbook, path);
  const std::vector<ProposedLayout> proposals = propose_layouts(std::array{&sample}, given, settings.audience, effort);
  if (proposals.empty()) return;
  const auto plain = std::ranges::find_if(proposals, &ProposedLayout::is_plain);
  const ProposedLayout& best =
      plain != proposals.end() && proposals[0].likelihood < kConvincing ? *plain : proposals[0];
  Json fix = Json::object();
  for (const auto& [key, value] : best.settings.items()) {
    if (!given.contains(key) || given[key] != value) fix[key] = value;
  }
  if (fix.empty()) return;

  Finding finding = *error;
  auto same = std::ranges::find(finding.fixes, fix, &Fix::settings);
  if (same == finding.fixes.end()) same = finding.fixes.insert(same, {"Use the proposed layout", std::move(fix)});
  std::rotate(finding.fixes.begin(), same, same + 1);
  if (!best.is_plain) {
    finding.message += " The sheet is laid out as a report.";
    finding.remedy = "Use the proposed layout: " + best.words + " Otherwise: " + finding.remedy;
  }
  std::erase_if(findings, [](const Finding& other) { return other.severity == Severity::error; });
  findings.insert(findings.begin(), std::move(finding));
}

const Fix* offered_layout(const Findings& findings) {
  const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
  if (error == findings.end() || !std::ranges::contains(kShapeCodes, error->code) || error->fixes.empty())
    return nullptr;
  // To accept a doubt, or to read the names as data, is for a person to decide.
  const Json& settings = error->fixes[0].settings;
  return settings.contains("accept_findings") || settings.value("header", "") == "none" ? nullptr : error->fixes.data();
}

}  // namespace sheaf
