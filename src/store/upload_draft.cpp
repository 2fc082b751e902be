#include "store/upload_draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

// Its files are named by when they came, by whom, and a random part.
constexpr const char* kDraftsFolder = "drafts";
constexpr Micros kDraftsStay = 4 * kHour;
constexpr std::size_t kMostDraftsOfOneUser = 3;

bool is_draft_of(const std::string& id, const std::string& user_id) { return id.contains("-" + user_id + "-"); }

}  // namespace

std::string save_draft(Home& home, const std::string& user_id, const std::function<void(const File&)>& fill) {
  Storage& storage = home.storage();
  std::vector<std::string> own = storage.list(kDraftsFolder);
  std::erase_if(own, [&](const std::string& id) { return !is_draft_of(id, user_id); });
  std::ranges::sort(own);
  for (std::size_t i = 0; i + kMostDraftsOfOneUser <= own.size(); ++i) storage.remove(kDraftsFolder, own[i]);

  const std::string id = fmt::format("{}-{}-{}", home.clock().now(), user_id, random_hex(8));
  try {
    fill(File::create(storage.drafts(kDraftsFolder) + "/" + id));
    storage.keep(kDraftsFolder, {id}, {});
  } catch (const Error&) {
    storage.remove(kDraftsFolder, id);
    throw;
  }
  return id;
}

UploadDraft open_draft(Home& home, const std::string& user_id, const std::string& id, std::string name,
                       const std::stop_token& stop) {
  if (!is_draft_of(id, user_id) || !std::ranges::contains(home.storage().list(kDraftsFolder), id)) {
    fail("file_gone", "the file that you chose is no longer kept.", "Choose it again.", {.file = std::move(name)});
  }
  return {std::move(name), home.storage().fetch(kDraftsFolder, id, stop)};
}

void remove_old_drafts(Home& home) {
  for (const std::string& id : home.storage().list(kDraftsFolder)) {
    const Micros saved_at = parse_integer(id.substr(0, id.find('-'))).value_or(0);
    if (home.clock().now() - saved_at > kDraftsStay) home.storage().remove(kDraftsFolder, id);
  }
}

}  // namespace sheaf
