// The setting `latest_per`: a corrected file takes the place of the one that it corrects.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "refresh/intake.h"

namespace sheaf {
namespace {

// Empty for a file that lacks one of the values, and so stands alone.
std::vector<std::string> group_of(const Work& work, const std::vector<Parameter>& parameters) {
  std::vector<std::string> values;
  for (const std::string& name : work.settings.latest_per) {
    const auto parameter = std::ranges::find(parameters, name, &Parameter::variable);
    if (parameter == parameters.end()) return {};
    values.push_back(fold_case(value_text(*parameter)));
  }
  return values;
}

// Of two files with one time, "x_v2.xlsx" comes after "x.xlsx", whatever sorts between them and the dot.
bool is_later(const Item& left, const Item& right) {
  if (left.modified_at != right.modified_at) return left.modified_at > right.modified_at;
  const auto stem = [](const Item& item) { return item.path.substr(0, item.path.rfind('.')); };
  return path_less(stem(right), stem(left));
}

}  // namespace

void keep_latest_files(const Work& work, Intake& intake) {
  if (work.settings.latest_per.empty()) return;
  const std::vector<KnownFile>& known = work.previous.files;
  std::map<std::vector<std::string>, Item> latest;
  const auto consider = [&](const std::vector<Parameter>& parameters, const Item& item) {
    const auto [entry, is_new] = latest.try_emplace(group_of(work, parameters), item);
    if (is_later(item, entry->second)) entry->second = item;
  };
  for (const FoundFile& file : intake.files) consider(file.parameters, file.item);
  // An append mode still has the rows of a correction that was deleted after it was read.
  for (const KnownFile* file : retained_files(work, intake)) {
    consider(file->parameters, {.path = file->path, .modified_at = file->reading->modified_at});
  }
  std::map<std::vector<std::string>, std::size_t> in_table;
  for (std::size_t i = 0; i < known.size(); ++i) in_table[group_of(work, known[i].parameters)] = i;
  std::vector<std::string> older;
  std::erase_if(intake.files, [&](const FoundFile& file) {
    const std::vector<std::string> group = group_of(work, file.parameters);
    if (group.empty() || latest.at(group).path == file.item.path) return false;
    older.push_back(fmt::format("{} (replaced by {})", file.item.path, file_name(latest.at(group).path)));
    if (file.known) intake.vanished[*file.known] = "";
    return true;
  });
  // As a new version of the same file, it replaces that one's rows, which stay as stale if it cannot be read.
  for (FoundFile& file : intake.files) {
    const auto replaced = in_table.find(group_of(work, file.parameters));
    if (file.known || replaced == in_table.end() || replaced->first.empty()) continue;
    file.known = replaced->second;
    file.is_correction = true;
    intake.vanished.erase(replaced->second);
  }
  if (older.empty()) return;
  work.add(make_notice("older_versions", fmt::format("latest_per leaves out {}.", list_some(older, 20)),
                       "Nothing needs doing. To go back to an older file, remove the newer one.", {},
                       std::ssize(older)));
}

}  // namespace sheaf
