#include "connectors/s3/s3_connection.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "connectors/connection_settings.h"
#include "connectors/delta/delta_table.h"
#include "connectors/json_reply.h"
#include "connectors/s3/bucket/bucket.h"
#include "connectors/test_steps.h"
#include "net/url.h"

namespace sheaf {
namespace {

S3Service service_of(const ConnectionAccess& access) {
  S3Service service{text_member(access.settings, "endpoint"), text_member(access.settings, "region"),
                    text_member(access.settings, "access_key_id")};
  if (!service.access_key_id.empty()) service.secret_access_key = access.secret("secret_access_key");
  return service;
}

// A folder is a prefix that some key has.
class S3Store final : public TableStore {
 public:
  explicit S3Store(const ConnectionAccess& access)
      : top_(child_path(text_member(access.settings, "prefix"), "")),
        bucket_(service_of(access), text_member(access.settings, "bucket"),
                Retrier(access.shared, access.clock, retry_limits(access.person_waiting))) {}

  bool has_lasting_ids() const override { return false; }
  bool renaming_keeps_time() const override { return false; }
  unsigned concurrency() const override { return concurrency_; }
  std::string top_name() const override { return std::string(file_name(parent_path(top_))); }

  std::optional<Item> find(const std::string& path, const std::stop_token& stop) override {
    if (path.empty()) return Item{.is_folder = true};
    if (auto item = describe(path, stop)) return item;
    return find_by_listing(*this, path, stop);
  }

  std::vector<Item> list(const Item& folder, const std::stop_token& stop) override {
    const std::string prefix = top_ + child_path(folder.path, "");
    std::vector<Item> items;
    bool exists = folder.path.empty();
    BucketPage page;
    do {
      page = bucket_.list(prefix, Bucket::kFullPage, page.next, stop);
      exists |= !page.is_empty();
      for (const BucketObject& object : page.objects) {
        if (names_child(prefix, object.key)) items.push_back(file_item(object));
      }
      for (std::string key : page.folders) {
        if (key.ends_with('/')) key.pop_back();
        if (names_child(prefix, key)) items.push_back(folder_item(key.substr(top_.size())));
      }
    } while (!page.next.empty());
    if (!exists) fail_folder_gone(folder.path);
    return items;
  }

  std::optional<Item> describe(const std::string& id, const std::stop_token& stop) override {
    if (auto file = find_file(id, stop)) return file;
    return holds_anything(id, stop) ? std::optional(folder_item(id)) : std::nullopt;
  }

  std::optional<std::string> current_tag(const Item& file, const std::stop_token& stop) override {
    return find_file(file.id, stop).transform([](const Item& item) { return item.tag; });
  }

  std::optional<File> fetch(const Item& file, const Spool& spool, const std::stop_token& stop) override {
    File content = File::anonymous(spool.folder);
    if (!bucket_.download(top_ + file.path, content, spool.first_bytes.value_or(INT64_MAX), stop)) return std::nullopt;
    return content;
  }

  // S3 needs no staging: it shows an object only once it has all of it.
  void put(const File& content, const std::string& path, const std::stop_token& stop) override {
    bucket_.upload(content, top_ + path, stop);
  }

  bool create(const File& content, const std::string& path, const std::stop_token& stop) override {
    return bucket_.create(content, top_ + path, stop);
  }

  void remove(const std::string& path) override { bucket_.remove(top_ + path); }

  bool holds_anything(const std::string& folder, const std::stop_token& stop) {
    return bucket_.has_key_with(top_ + child_path(folder, ""), stop);
  }

 private:
  // Not the folder's own marker, nor a name that no path can spell.
  static bool names_child(const std::string& prefix, const std::string& key) {
    if (!key.starts_with(prefix)) return false;
    const std::string name = key.substr(prefix.size());
    return !name.empty() && name != "." && name != ".." && !name.contains('/');
  }

  static Item folder_item(const std::string& path) { return {.id = path, .path = path, .is_folder = true}; }

  Item file_item(const BucketObject& object) const {
    const std::string path = object.key.substr(top_.size());
    const std::string tag = object.etag.empty() ? fmt::format("{}:{}", object.size, object.modified_at) : object.etag;
    return {.id = path, .path = path, .tag = tag, .size = object.size, .modified_at = object.modified_at};
  }

  std::optional<Item> find_file(const std::string& path, const std::stop_token& stop) {
    return bucket_.find(top_ + path, stop).transform([&](const BucketObject& object) { return file_item(object); });
  }

  std::string top_;  // Empty, or with a slash at its end.
  Bucket bucket_;
  unsigned concurrency_ = http_concurrency();
};

std::unique_ptr<S3Store> open_s3(const ConnectionAccess& access, const std::stop_token& /*stop*/) {
  return std::make_unique<S3Store>(access);
}

std::vector<TestStep> test_s3(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  std::unique_ptr<S3Store> store;
  steps.run("bucket", [&](Findings& warnings) {
    store = open_s3(access, stop);
    const std::string prefix = text_member(access.settings, "prefix");
    if (!store->holds_anything("", stop) && !prefix.empty()) {
      warnings.push_back(make_warning("empty_prefix",
                                      fmt::format("the bucket holds nothing under {}.", in_quotes(prefix)),
                                      "If it should, check prefix, with its capital letters."));
    }
    return fmt::format("s3://{}/{}", text_member(access.settings, "bucket"), prefix);
  });
  steps.run("folder", [&](Findings&) { return describe_top(*store, stop); });
  return steps.finish();
}

StoreAddress s3_address(const Json& settings) {
  const std::string bucket = text_member(settings, "bucket");
  const std::string prefix = text_member(settings, "prefix");
  return {"s3://" + bucket, prefix, join({text_member(settings, "endpoint"), bucket, prefix}, "/")};
}

// The bucket may be pasted as s3://bucket/prefix.
void prepare_bucket(Json& settings) {
  std::string address(trim(text_member(settings, "bucket")));
  if (address.starts_with("s3://")) address.erase(0, 5);
  const std::string bucket = address.substr(0, address.find('/'));
  if (bucket.size() < 3 || percent_encode(bucket) != bucket) {
    fail_setting("bucket", "is not a bucket's name.",
                 "Give the name, or s3://name/prefix. An address goes in endpoint.");
  }
  const std::vector<std::string> names =
      path_names(address.substr(bucket.size()) + "/" + text_member(settings, "prefix"));
  if (std::ranges::contains(names, "..")) fail_setting("prefix", "holds `..`.", "Give it from the bucket's top.");
  settings["bucket"] = bucket;
  if (!names.empty() || settings.contains("prefix")) settings["prefix"] = join(names, "/");
}

void prepare_s3(Json& settings) {
  prepare_bucket(settings);
  trim_pasted(settings, {"access_key_id", "secret_access_key"});
  if (settings.contains("endpoint")) {
    const auto url = parse_url(trim(text_member(settings, "endpoint")));
    if (!url || url->path.size() > 1 || !url->query.empty()) {
      fail_setting("endpoint", "is not the address of a server.", "Write it like https://minio.example.com:9000.");
    }
    settings["endpoint"] = std::string(trim(text_member(settings, "endpoint")));
  }
  if (const std::string region = text_member(settings, "region"); percent_encode(region) != region) {
    fail_setting("region", "is not a region's name.", "Write it like eu-south-1.");
  }
  if (settings.contains("secret_access_key") && text_member(settings, "access_key_id").empty()) {
    fail_setting("secret_access_key", "is given without access_key_id.",
                 "Give both, or neither to use this machine's AWS credentials.");
  }
  settings = check_settings(s3_connection_type().settings, settings);  // Puts a new prefix in its place.
}

}  // namespace

ConnectionType s3_connection_type() {
  return {.name = "s3",
          .summary = "A bucket on Amazon S3, MinIO or another service with the same protocol",
          .look = {"S3", "cloud", "bucket"},
          .settings = {{.name = "bucket",
                        .help = "The bucket's name, or s3://name/prefix.",
                        .required = true,
                        .guards_secret = true},
                       {.name = "prefix",
                        .help = "The folder in the bucket that paths start from. Nothing outside it can be reached.",
                        .guards_secret = true},
                       {.name = "region", .help = "The bucket's region.", .fallback = "AWS_REGION, or us-east-1"},
                       {.name = "endpoint",
                        .help = "The address of a service other than AWS, such as https://minio.example.com:9000.",
                        .guards_secret = true},
                       {.name = "access_key_id",
                        .help = "The access key's ID. Without it, this machine's AWS credentials are used.",
                        .guards_secret = true,
                        .form = {.shown = InForm::always}},
                       {.name = "secret_access_key", .help = "The access key's secret.", .secret = true},
                       allow_write_setting()},
          .prepare = prepare_s3,
          .test = test_s3,
          .open_store = open_s3,
          .address = s3_address,
          .destination = file_or_delta_destination(open_s3),
          .uses_secret = [](const Json& settings, std::string_view) {
            return !text_member(settings, "access_key_id").empty();
          }};
}

}  // namespace sheaf
