// One S3 bucket. Arrow's file system lists no ETags and cannot be cancelled, so this calls the AWS SDK beneath it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/calendar.h"
#include "base/file.h"
#include "net/retry.h"

namespace sheaf {

// S3, or a service that speaks its protocol.
struct S3Service {
  std::string endpoint;       // "https://host:port". Empty for AWS itself.
  std::string region;         // Empty for the one of AWS_REGION or the AWS profile.
  std::string access_key_id;  // Empty for the usual AWS credential chain.
  std::string secret_access_key;
};

struct BucketObject {
  std::string key;
  std::string etag;
  std::int64_t size = 0;
  Micros modified_at = 0;  // In whole seconds, since HEAD tells no more.
};

struct BucketPage {
  std::vector<BucketObject> objects;
  std::vector<std::string> folders;  // Each ends with a slash.
  std::string next;                  // Empty on the last page.

  bool is_empty() const { return objects.empty() && folders.empty(); }
};

struct LabelledObject {
  std::string etag;
  std::string label;  // What replace() was given.
};

// Every request follows the retry policy. Safe to share between threads.
// The first one starts the AWS SDK, which is stopped at exit. All must be gone by then.
class Bucket {
 public:
  static constexpr int kFullPage = 1000;

  Bucket(const S3Service& service, std::string name, const Retrier& retrier);
  ~Bucket();

  // Up to `most` of the keys that start with `prefix`, each cut after its next slash.
  BucketPage list(const std::string& prefix, int most, const std::string& next, const std::stop_token& stop);
  bool has_key_with(const std::string& prefix, const std::stop_token& stop);
  std::optional<BucketObject> find(const std::string& key, const std::stop_token& stop);
  // False if there is no such object. A source's file comes with `enough`: the download may stop once it has that many
  // bytes, and is bound by LIMITS__MAX_FILE_BYTES.
  bool download(const std::string& key, const File& into, std::optional<std::int64_t> enough,
                const std::stop_token& stop);
  // S3 shows the object only once it has all of it. Gives its ETag.
  std::string upload(const File& content, const std::string& key, const std::stop_token& stop);
  // Uploads only if there is no such object and nobody else is uploading one. Tells whether it did.
  bool create(const File& content, const std::string& key, const std::stop_token& stop);
  void remove(const std::string& key);

  std::optional<LabelledObject> read_label(const std::string& key);
  // Uploads only if the object still has `etag`, or for an empty one, if there is no object. Otherwise it does nothing.
  void replace(const File& content, const std::string& key, const std::string& label, const std::string& etag);

 private:
  struct Client;
  std::unique_ptr<Client> client_;
};

}  // namespace sheaf
