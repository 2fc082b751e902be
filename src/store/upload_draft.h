// A file that was sent to be looked at, before it is given to a datasource. It is kept for a few hours.
#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "base/file.h"
#include "store/home.h"

namespace sheaf {

struct UploadDraft {
  std::string name;  // As the user knows it.
  std::string path;  // On this machine.
};

// `fill` writes its content. The result is its ID, which is of use to that user alone.
std::string save_draft(Home& home, const std::string& user_id, const std::function<void(const File&)>& fill);

// An Error if it is another user's, or no longer kept.
UploadDraft open_draft(Home& home, const std::string& user_id, const std::string& id, std::string name,
                       const std::stop_token& stop);

void remove_old_drafts(Home& home);

}  // namespace sheaf
