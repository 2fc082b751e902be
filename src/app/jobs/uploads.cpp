#include "app/jobs/uploads.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/audit.h"
#include "app/datasources/datasources.h"
#include "app/datasources/saving_rights.h"
#include "app/permissions.h"
#include "app/runs/runs.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/utf8.h"
#include "definition/declaration.h"
#include "local_sources/upload_source.h"
#include "store/job_table.h"
#include "store/snapshots.h"
#include "store/upload_draft.h"
#include "store/uploaded_file.h"

namespace sheaf {
namespace {

constexpr std::size_t kMostFileNameBytes = 255;

bool takes_files(const Datasource& datasource) { return &source_type_of(datasource) == &upload_source_type(); }

// The name is only ever shown, and chooses the format. No file is made under it.
std::string checked_file_name(const std::string& path) {
  std::string name = path.substr(path.find_last_of("/\\") + 1);
  const bool has_control = std::ranges::any_of(name, [](unsigned char c) { return c < ' ' || c == 0x7f; });
  if (name.empty() || name == "." || name == ".." || name.size() > kMostFileNameBytes || has_control ||
      !is_utf8(name)) {
    fail_usage("bad_name", fmt::format("{} cannot be the name of a file.", in_quotes(path)),
               fmt::format("Give a name such as budget.xlsx, of at most {} bytes of UTF-8.", kMostFileNameBytes));
  }
  return name;
}

// On the command line the last part of a name will do. A form that makes a new table must never reach an old one so.
std::string whole_upload_name(const Context& context, const std::string& given) {
  std::string name = checked_name(given);
  if (!context.is_command_line() || name.contains('/')) return name;
  const auto is_meant = [&](const Datasource& one) {
    return takes_files(one) && fold_case(file_name(one.name)) == fold_case(name);
  };
  return std::ranges::any_of(context.catalog().datasources(), is_meant) ? context.catalog().datasource(name).name
                                                                        : name;
}

[[noreturn]] void refuse_busy_upload(const std::string& datasource) {
  fail_later("already_running", fmt::format("{} has yet to finish reading its last file.", in_quotes(datasource)),
             "Send this one again when that run has ended.");
}

void store_content(Home& home, const Datasource& datasource, const File& content, const std::string& name,
                   const std::stop_token& stop) {
  const File copy = File::create(drafts_folder(home, datasource) + "/" + name);
  for_each_block(content, stop, [&](std::string_view bytes) { copy.write(bytes); });
  home.storage().keep(storage_folder(datasource), {name}, stop);
}

}  // namespace

void for_each_block(const File& file, const std::stop_token& stop, const std::function<void(std::string_view)>& take) {
  std::string buffer(1 << 20, '\0');
  std::int64_t offset = 0;
  while (const std::size_t count = file.read_at(offset, buffer)) {
    throw_if_cancelled(stop);
    take({buffer.data(), count});
    offset += static_cast<std::int64_t>(count);
  }
}

const Settings& upload_settings() {
  static const Settings settings = [] {
    Settings all = settings_of(upload_source_type());
    std::erase_if(all, [](const Setting& one) { return one.name == upload_source_type().key(); });
    for (Setting& setting : all) setting.source = false;  // A new file may have another sheet or format.
    return all;
  }();
  return settings;
}

Json save_upload_draft(const Context& context, const std::string& datasource, const std::string& file,
                       const std::function<void(const std::function<void(std::string_view)>&)>& read) {
  require_place(context, Capability::edit, checked_name(datasource));
  const std::string name = checked_file_name(file);
  const auto fill = [&](const File& content) {
    std::int64_t size = 0;
    read([&](std::string_view bytes) {
      size += std::ssize(bytes);
      if (size > limits().file_bytes.value) limits().file_bytes.refuse("the file's size", {.file = name});
      content.write(bytes);
    });
  };
  return {{"id", save_draft(context.home(), context.user().id, fill)}, {"file", name}};
}

Upload::Upload(Context context, const std::string& datasource, const std::string& file, Json edit)
    : context_(std::move(context)),
      datasource_(whole_upload_name(context_, datasource)),
      name_(checked_file_name(file)),
      edit_(std::move(edit)),
      file_(File::anonymous(context_.home().path())) {
  require_place(context_, Capability::edit, datasource_);
  if (!edit_.is_object() && !edit_.is_null()) fail_setting("settings", "is not a map.", "Give names and their values.");
  for (const auto& [name, value] : edit_.items()) require_setting(upload_settings(), name);
  const std::optional<Datasource> before = existing();
  const Json bound = bound_settings(context_, datasource_, settings_for(before), before);
  require_refresh(context_, permitted_declaration(context_, datasource_, bound, before, true).datasource);
}

void Upload::write(std::string_view bytes) {
  size_ += std::ssize(bytes);
  const Limit& limit = limits().file_bytes;
  if (size_ > limit.value) limit.refuse("the file's size", {.file = name_});
  file_.write(bytes);
  digest_.add_bytes(bytes.data(), bytes.size());
}

Job Upload::submit(bool accept) {
  // A large file takes long to come, and rights may have been taken away meanwhile.
  context_ = user_context(context_.shared_home(), context_.user().id);
  Job job;
  save({}, [&] { job = submit_job(context_, {.datasource = datasource_, .accept = accept}); });
  turn_.reset();
  return job;
}

RunReport Upload::run(RunRequest request) {
  save(request.effort.stop, [] {});
  return refresh_datasource(context_, datasource_, std::move(request));
}

std::optional<Datasource> Upload::existing() const {
  std::optional<Datasource> datasource = context_.catalog().find_datasource(datasource_);
  if (datasource && !takes_files(*datasource)) {
    fail("not_an_upload", fmt::format("{} has a source of its own, and takes no file.", in_quotes(datasource->name)),
         "Give the upload another name.");
  }
  return datasource;
}

Json Upload::settings_for(const std::optional<Datasource>& datasource) const {
  return edited_settings(datasource ? shown_settings(context_, *datasource) : Json{{"upload", true}}, edit_);
}

Datasource Upload::create_if_new() const {
  auto transaction = context_.catalog().begin();
  require_place(context_, Capability::edit, datasource_);
  if (!existing()) add_datasource(context_, datasource_, settings_for(std::nullopt));
  Datasource datasource = existing().value();
  transaction.commit();
  return datasource;
}

void Upload::save(const std::stop_token& stop, const std::function<void()>& then) {
  Home& home = context_.home();
  Catalog& catalog = home.catalog();
  const Datasource datasource = create_if_new();
  turn_ = Lease::take(home, "uploads/" + datasource.id);
  if (!turn_) refuse_busy_upload(datasource.name);
  std::optional<DatasourceLock> lock(std::in_place, home, datasource);
  const UploadedFile file{name_, "upload-" + digest_.hex(), size_, home.clock().now()};
  if (const auto last = uploaded_file(catalog, datasource); !last || last->stored != file.stored) {
    store_content(home, datasource, file_, file.stored, stop);
  }
  auto transaction = catalog.begin();
  lock->confirm();
  if (JobTable(home).has_unfinished_refresh(datasource)) refuse_busy_upload(datasource.name);
  const Datasource current = catalog.datasource_by_id(datasource.id);
  datasource_ = current.name;
  save_datasource(context_, datasource_, settings_for(current), current, true);
  save_uploaded_file(catalog, datasource, file);
  audit(context_, "datasource.upload", datasource_, name_);
  then();
  // A worker may start as soon as this commits. Whoever takes the lock sooner waits for the commit before tidying.
  lock.reset();
  transaction.commit();
}

}  // namespace sheaf
