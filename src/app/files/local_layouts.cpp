#include "app/files/local_layouts.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "base/text.h"
#include "connectors/files/match.h"
#include "table/reading/read_file.h"

namespace sheaf {

std::vector<std::string> with_folders_as_globs(std::vector<std::string> paths, const Json& settings,
                                               const Effort& effort) {
  const ReadSettings reading = parse_read_settings(settings, Audience::one_off);
  for (std::string& path : paths) {
    if (std::error_code unreadable; !std::filesystem::is_directory(path, unreadable)) continue;
    path += path.ends_with('/') ? "**/*" : "/**/*";
    std::map<std::string, int> counts;
    for (const Item& file : match_local_files({path}, reading, effort.stop)) {
      ++counts[ascii_lower(std::filesystem::path(file.path).extension().string())];
    }
    path += std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; })->first;
  }
  return paths;
}

std::vector<ProposedLayout> propose_local_layouts(const std::vector<std::string>& paths, const Json& settings,
                                                  const Effort& effort) {
  const ReadSettings reading = parse_read_settings(settings, Audience::one_off);
  std::vector<SampleSource> files;
  for (const Item& file : match_local_files(paths, reading, effort.stop)) files.push_back({file.path, file.size});
  const auto open = [&](const std::string& path) {
    return open_file(File::open(path), path, "", reading, effort.stop);
  };
  return propose_for_files(files, open, settings, Audience::one_off, effort);
}

}  // namespace sheaf
