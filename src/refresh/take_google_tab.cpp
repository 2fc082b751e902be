// A tab counts as one file. It has no tag, so every run reads it.
#include <fmt/format.h>

#include <algorithm>

#include "refresh/intake.h"
#include "connectors/google/google_sheets.h"
#include "table/read_table.h"

namespace sheaf {

Intake take_google_tab(const Work& work, const ConnectionAccess& access, bool first_page_only) {
  work.show("reading the spreadsheet");
  const Json& settings = work.datasource.settings;
  const GoogleTab tab = read_google_tab(access,
                                        {.spreadsheet = settings.value("spreadsheet", ""),
                                         .tab = settings.value("tab", ""),
                                         .tab_id = work.has_same_source() ? work.previous.tab_id : std::nullopt,
                                         .range = settings.value("range", ""),
                                         .spool_folder = work.scratch_folder,
                                         .first_page_only = first_page_only},
                                        work.request.effort.stop);
  const std::string& content = tab.digest;
  Intake intake{.tab_id = tab.tab_id};
  FoundFile& file = intake.files.emplace_back();
  file.item = {.id = fmt::format("{}#gid={}", tab.spreadsheet_id, tab.tab_id),
               .path = tab.spreadsheet_title,
               .tag = content,
               .modified_at = work.now()};
  file.needs_rows = true;
  const std::vector<KnownFile>& known = work.previous.files;
  if (const auto found = std::ranges::find(known, file.item.id, &KnownFile::id); found != known.end()) {
    file.known = found - known.begin();
    // Its time is that of the run that first saw these cells.
    if (found->reading && found->reading->content == content) file.item.modified_at = found->reading->modified_at;
  }
  stage_files(work, {&file}, [&](std::size_t /*index*/, PartSink& sink, const Effort& effort) {
    read_workbook(*tab.workbook, file.item.path, work.settings.reading.common, sink, effort);
    return std::optional(content);
  });
  conclude_intake(work, intake);
  return intake;
}

}  // namespace sheaf
