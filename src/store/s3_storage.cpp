// Readers want a file on this machine, so each machine keeps copies. A copy is named after the object's ETag, which is
// asked for at each use: after a restore, a key can come back with other content.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>

#include <cstdio>
#include <filesystem>
#include <mutex>
#include <type_traits>
#include <utility>

#include "base/digest.h"
#include "base/environment.h"
#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "connectors/s3/bucket/bucket.h"
#include "net/url.h"
#include "store/private_folders.h"
#include "store/storage.h"

namespace sheaf {
namespace {

// Alone in its folder, since Trino and Hive take a folder for a table.
constexpr const char* kStableKey = "current/table.parquet";

// A reader may open a copy's path more than once.
constexpr std::chrono::minutes kCopyInUse{10};
constexpr std::chrono::days kCopyForgotten{7};

// S3 takes no token and has no quota, and a pause needs no sharing: each process backs off by itself.
class UnsharedState final : public SharedState {
 public:
  std::optional<AccessToken> token(const std::string& /*audience*/) override { return std::nullopt; }
  void save_token(const std::string& /*audience*/, const AccessToken& /*token*/) override {}
  Micros book_request(const std::string& /*account*/, int /*most*/, Micros /*window*/, Micros now) override {
    return now;
  }

  Micros paused_until() override {
    const std::scoped_lock lock(mutex_);
    return paused_until_;
  }

  void pause_until(Micros time) override {
    const std::scoped_lock lock(mutex_);
    paused_until_ = std::max(paused_until_, time);
  }

 private:
  std::mutex mutex_;
  Micros paused_until_ = 0;
};

S3Service storage_service() {
  const std::string endpoint = environment_text("STORAGE__ENDPOINT").value_or("");
  if (!endpoint.empty() && !parse_url(endpoint)) {
    fail_usage("bad_environment", "STORAGE__ENDPOINT is not an http or https address.",
               "Give one like https://minio.example.com:9000, or unset it for AWS.");
  }
  S3Service service{endpoint, environment_text("STORAGE__REGION").value_or(""),
                    environment_text("STORAGE__ACCESS_KEY_ID").value_or(""),
                    environment_text("STORAGE__SECRET_ACCESS_KEY").value_or("")};
  if (service.access_key_id.empty() != service.secret_access_key.empty()) {
    fail_usage("bad_environment", "only one of STORAGE__ACCESS_KEY_ID and STORAGE__SECRET_ACCESS_KEY is set.",
               "Set both, or neither to use the usual AWS credentials.");
  }
  return service;
}

template <class Age>
bool is_unused_for(const std::string& path, Age age) {
  std::error_code gone;
  const auto used = std::filesystem::last_write_time(path, gone);
  return !gone && std::chrono::file_clock::now() - used > age;
}

class S3Storage final : public Storage {
 public:
  S3Storage(const std::string& url, std::string home) : home_(std::move(home)), service_(storage_service()) {
    constexpr std::string_view kScheme = "s3://";
    std::vector<std::string> parts = split(url.starts_with(kScheme) ? url.substr(kScheme.size()) : "", '/');
    if (parts.size() > 1 && parts.back().empty()) parts.pop_back();
    if (parts.empty() || std::ranges::contains(parts, "") || url.find_first_of("?@#") != std::string::npos) {
      fail_usage("bad_environment", "STORAGE__URL is not the address of a place in S3.",
                 "Write it as s3://bucket or s3://bucket/prefix. Keys go in STORAGE__ACCESS_KEY_ID and "
                 "STORAGE__SECRET_ACCESS_KEY.");
    }
    location_ = "s3://" + join(parts, "/");
    bucket_name_ = parts.front();
    for (std::size_t i = 1; i < parts.size(); ++i) prefix_ += parts[i] + "/";
  }

  const std::string& location() const override { return location_; }
  std::string drafts(const std::string& folder) override { return cache_folder("drafts/" + folder); }

  void keep(const std::string& folder, const std::vector<std::string>& names, const std::stop_token& stop) override {
    for (const std::string& name : names) {
      const std::string draft = drafts(folder) + "/" + name;
      const std::string etag =
          ask([&](Bucket& bucket) { return bucket.upload(File::open(draft), key_of(folder, name), stop); });
      adopt_copy(draft, folder, name, etag);
    }
  }

  std::string fetch(const std::string& folder, const std::string& name, const std::stop_token& stop) override {
    const std::string key = key_of(folder, name);
    const auto object = ask([&](Bucket& bucket) { return bucket.find(key, stop); });
    if (!object) return location_ + "/" + folder + "/" + name;
    std::string path = copy_path(folder, name, object->etag);
    const bool is_whole =
        ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0 && File::open(path).size() == object->size;
    if (is_whole) return path;
    const TemporaryFile draft(cache_folder("copies/" + folder) + "/" + name);
    const File content = File::create(draft.path());
    if (ask([&](Bucket& bucket) { return bucket.download(key, content, {}, stop); })) {
      adopt_copy(draft.path(), folder, name, object->etag);
    }
    return path;
  }

  std::vector<std::string> list(const std::string& folder) override {
    std::vector<std::string> names = names_in_folder(home_ + "/cache/drafts/" + folder);
    const std::string start = key_of(folder, "");
    BucketPage page;
    do {
      page = ask([&](Bucket& bucket) { return bucket.list(start, Bucket::kFullPage, page.next, {}); });
      for (const BucketObject& object : page.objects) names.push_back(object.key.substr(start.size()));
      for (const std::string& key : page.folders) {
        const std::string name = key.substr(start.size(), key.size() - start.size() - 1);
        names.emplace_back(std::string_view(kStableKey).starts_with(name + "/") ? kStableName : name);
      }
    } while (!page.next.empty());
    return names;
  }

  void remove(const std::string& folder, const std::string& name) override {
    remove_tree(fmt::format("{}/cache/drafts/{}/{}", home_, folder, name));
    ask([&](Bucket& bucket) { bucket.remove(key_of(folder, name == kStableName ? kStableKey : name)); });
  }

  void remove_folder(const std::string& folder) override {
    for (const std::string& name : list(folder)) remove(folder, name);
    for (const char* kind : {"drafts", "copies"}) remove_tree(fmt::format("{}/cache/{}/{}", home_, kind, folder));
  }

  // The object is replaced only if it is still the one that was there before `current` was asked. A paused process
  // therefore cannot put back what it meant to write long ago.
  std::string update_stable_path(const std::string& folder, const std::function<std::string()>& current) override {
    const std::string key = key_of(folder, kStableKey);
    for (int attempt = 0; attempt < 20; ++attempt) {
      const std::optional<LabelledObject> stable = ask([&](Bucket& bucket) { return bucket.read_label(key); });
      const std::string name = current();
      const std::string path = fetch(folder, name, {});
      const std::string label(file_name(path));
      if (stable && stable->label == label) return location_ + "/" + folder + "/" + kStableKey;
      if (name != current()) continue;
      ask([&](Bucket& bucket) { bucket.replace(File::open(path), key, label, stable ? stable->etag : ""); });
    }
    fail_later("storage_failed", fmt::format("{}/{}/{} keeps changing.", location_, folder, kStableKey),
               "Check that nothing but Sheaf writes there, and try again.");
  }

 private:
  // The bucket's refusals speak of a connection's settings, and here there is none.
  template <class Request>
  std::invoke_result_t<Request, Bucket&> ask(const Request& request) {
    try {
      std::call_once(opened_, [&] {
        bucket_.emplace(service_, bucket_name_, Retrier(state_, system_clock(), retry_limits(false)));
      });
      return request(*bucket_);
    } catch (const Error& error) {
      const std::string& code = error.findings().front().code;
      if (code == "disk_full" || code == "file_access" || code == "cancelled" || code == "bad_environment") throw;
      throw Error(error.failure(),
                  make_error("storage_failed", fmt::format("could not use {}: {}", location_, error.what()),
                             "Check the STORAGE__ variables, and that the keys may list, read, write and delete there.")
                      .with_fix(action_fix("Try each", "doctor")));
    }
  }

  std::string key_of(const std::string& folder, const std::string& name) const { return prefix_ + folder + "/" + name; }
  std::string cache_folder(const std::string& folder) const { return make_private_folders(home_, "cache/" + folder); }

  std::string copy_path(const std::string& folder, const std::string& name, const std::string& etag) const {
    return fmt::format("{}/cache/copies/{}/{}-{}", home_, folder, Digest().add(etag).hex().substr(0, 16), name);
  }

  // A new copy takes the place of the older ones of its kind.
  void adopt_copy(const std::string& file, const std::string& folder, const std::string& name,
                  const std::string& etag) const {
    const std::string copies = cache_folder("copies/" + folder);
    const std::string path = copy_path(folder, name, etag);
    sync_path(file);
    if (std::rename(file.c_str(), path.c_str()) != 0) fail_system("write " + path);
    ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
    for (const std::string& other : names_in_folder(copies)) {
      const bool is_replaced = file_extension(other) == file_extension(name) || other.ends_with(".tmp");
      const std::string copy = fmt::format("{}/{}", copies, other);
      if (is_replaced && is_unused_for(copy, kCopyInUse)) remove_tree(copy);
    }
    forget_unused_folders(copies.substr(0, copies.rfind('/') + 1));
  }

  // Another machine may have removed their datasources.
  static void forget_unused_folders(const std::string& parent) {
    for (const std::string& name : names_in_folder(parent)) {
      const std::string folder = parent + name + "/";
      const auto is_unused = [&](const std::string& file) { return is_unused_for(folder + file, kCopyForgotten); };
      if (is_unused("") && std::ranges::all_of(names_in_folder(folder), is_unused)) remove_tree(folder);
    }
  }

  std::string home_;
  S3Service service_;
  std::string location_;
  std::string bucket_name_;
  std::string prefix_;  // Empty, or with a slash at its end.
  UnsharedState state_;
  std::once_flag opened_;  // At first use: starting the AWS SDK takes time that most commands can save.
  std::optional<Bucket> bucket_;
};

}  // namespace

std::unique_ptr<Storage> open_s3_storage(const std::string& url, std::string home) {
  return std::make_unique<S3Storage>(url, std::move(home));
}

}  // namespace sheaf
