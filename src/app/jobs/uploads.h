// An upload is a datasource with no connection. Each file sent to it makes its next version.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "app/context.h"
#include "app/jobs/jobs.h"
#include "base/digest.h"
#include "base/file.h"
#include "base/setting.h"
#include "refresh/refresh.h"
#include "store/lease.h"

namespace sheaf {

// The datasource settings that can come with a file.
const Settings& upload_settings();

void for_each_block(const File& file, const std::stop_token& stop, const std::function<void(std::string_view)>& take);

// Keeps a file for previews, and gives its {id, file}. `read` passes the file's bytes to the function that it gets.
Json save_upload_draft(const Context& context, const std::string& datasource, const std::string& file,
                       const std::function<void(const std::function<void(std::string_view)>&)>& read);

// One file on its way in: write() its bytes, then call submit() or run(). Otherwise nothing is kept.
class Upload {
 public:
  // Checks the rights, the name and the settings before any byte is taken. `file` is the file's name, of which only the
  // last part counts. `edit` is as for edited_settings().
  Upload(Context context, const std::string& datasource, const std::string& file, Json edit);

  // An Error past LIMITS__MAX_FILE_BYTES.
  void write(std::string_view bytes);

  // Both create the datasource if need be. This one leaves the reading to a server's child process.
  Job submit(bool accept = false);
  RunReport run(RunRequest request);

 private:
  std::optional<Datasource> existing() const;
  Json settings_for(const std::optional<Datasource>& datasource) const;
  Datasource create_if_new() const;
  // Makes it the datasource's file, in one transaction with its settings and with what `then` does.
  void save(const std::stop_token& stop, const std::function<void()>& then);

  Context context_;
  std::string datasource_;
  std::string name_;
  Json edit_;
  File file_;
  Digest digest_;
  std::int64_t size_ = 0;
  std::unique_ptr<Lease> turn_;  // Keeps another upload from replacing the file before it has been read.
};

}  // namespace sheaf
