#include "connectors/s3/bucket/bucket.h"

#include <arrow/filesystem/s3fs.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/utils/HashingUtils.h>
#include <aws/s3/S3Client.h>
#include <aws/s3/model/DeleteObjectRequest.h>
#include <aws/s3/model/GetObjectRequest.h>
#include <aws/s3/model/HeadObjectRequest.h>
#include <aws/s3/model/ListObjectsV2Request.h>
#include <aws/s3/model/PutObjectRequest.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/s3/bucket/cancellable_http.h"
#include "net/session.h"
#include "table/arrow_result.h"

namespace sheaf {
namespace {

namespace s3 = Aws::S3::Model;

// An object comes in parts of this size, so a broken connection costs one part.
constexpr std::int64_t kPartBytes = 8 << 20;
constexpr const char* kLabelField = "sheaf-label";

void start_s3() {
  struct Runtime {
    Runtime() {
      require(arrow::fs::InitializeS3({.log_level = arrow::fs::S3LogLevel::Off}), "start the S3 client");
      use_cancellable_http();
    }
    ~Runtime() { std::ignore = arrow::fs::FinalizeS3(); }
  };
  static const Runtime runtime;
}

Aws::S3::S3ClientConfiguration client_configuration(const S3Service& service) {
  // Off EC2, asking the instance for its region takes seconds to fail.
  Aws::S3::S3ClientConfiguration config(Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  if (!service.region.empty()) config.region = service.region;
  config.endpointOverride = service.endpoint;
  config.useVirtualAddressing = service.endpoint.empty();
  config.allowSystemProxy = !service.endpoint.starts_with("http:");
  config.caFile = trusted_certificates().value_or("");
  config.requestTimeoutMs = http_timeout_seconds() * 1000;
  config.connectTimeoutMs = std::min(config.requestTimeoutMs, 30'000L);
  config.maxConnections = http_concurrency();
  config.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
  // Many services other than AWS refuse its newer checksums.
  config.checksumConfig.requestChecksumCalculation = Aws::Client::RequestChecksumCalculation::WHEN_REQUIRED;
  config.checksumConfig.responseChecksumValidation = Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return config;
}

std::shared_ptr<Aws::Auth::AWSCredentialsProvider> credentials_for(const S3Service& service) {
  if (!service.access_key_id.empty()) {
    return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(service.access_key_id, service.secret_access_key);
  }
  return std::make_shared<Aws::Auth::DefaultAWSCredentialsProviderChain>();
}

int status_of(const Aws::S3::S3Error& error) { return std::max(static_cast<int>(error.GetResponseCode()), 0); }

HttpReply judge(const Aws::S3::S3Error& error) {
  using enum HttpReply::Verdict;
  const int status = status_of(error);
  if (error.GetMessage().starts_with("curlCode: 60,") || error.GetMessage().starts_with("curlCode: 77,")) {
    fail("untrusted_certificate", "the certificate of the S3 endpoint could not be verified.",
         "If your organisation issued it, add its authority's certificate to a copy of the system's PEM file, and set "
         "SSL_CERT_FILE to that copy.");
  }
  if (error.GetErrorType() == Aws::S3::S3Errors::NETWORK_CONNECTION) {
    return {.verdict = failed_for_now, .problem = error.GetMessage()};
  }
  const bool is_throttle = status == 429 || error.GetExceptionName() == "SlowDown";
  const bool may_pass = status >= 500 || error.GetExceptionName() == "RequestTimeout";
  return {.status = status,
          .verdict = is_throttle ? throttled
                     : may_pass  ? failed_for_now
                                 : answered,
          .retry_after = error.ResponseHeaderExists("retry-after") ? error.GetResponseHeaders().at("retry-after") : ""};
}

// Keys are asked for in this encoding because XML cannot hold every character.
std::string listed_key(const s3::ListObjectsV2Result& page, std::string key) {
  if (page.GetEncodingType() != s3::EncodingType::url) return key;
  std::ranges::replace(key, '+', ' ');
  return percent_decode(key);
}

}  // namespace

struct Bucket::Client {
  std::string name;
  Retrier retrier;
  Aws::S3::S3Client aws;

  // The outcome of the first attempt that is an answer, good or bad.
  template <class Send>
  auto answer(Send send, const std::stop_token& stop) {
    const CancelRequestsOn cancellation(stop);
    decltype(send()) outcome;
    const auto attempt = [&] {
      outcome = send();
      throw_if_cancelled(stop);
      return outcome.IsSuccess() ? HttpReply{.status = 200} : judge(outcome.GetError());
    };
    retrier.run("S3", attempt, stop);
    return outcome;
  }

  auto head(const std::string& key, const std::stop_token& stop) {
    return answer([&] { return aws.HeadObject(s3::HeadObjectRequest().WithBucket(name).WithKey(key)); }, stop);
  }

  auto put(s3::PutObjectRequest request, const File& content, const std::string& key, const std::stop_token& stop) {
    request.WithBucket(name).WithKey(key).WithContentLength(content.size());
    request.SetContentType(file_extension(key) == "csv" ? "text/csv; charset=utf-8" : "application/octet-stream");
    const auto send = [&] {
      // By its descriptor, since the file may have no name.
      const auto body = std::make_shared<std::fstream>(fmt::format("/proc/self/fd/{}", content.descriptor()),
                                                       std::ios::in | std::ios::binary);
      if (!body->is_open()) fail_system("read " + content.path());
      // A bucket with Object Lock demands a checksum. MD5 is the one that all services know, but directory buckets,
      // which AWS names so, refuse it.
      using Hashing = Aws::Utils::HashingUtils;
      if (name.ends_with("--x-s3")) {
        request.SetChecksumCRC32(Hashing::Base64Encode(Hashing::CalculateCRC32(*body)));
      } else {
        request.SetContentMD5(Hashing::Base64Encode(Hashing::CalculateMD5(*body)));
      }
      request.SetBody(body);
      return aws.PutObject(request);
    };
    return answer(send, stop);
  }

  // `action` reads "list", and `permission` is what AWS calls the right to it.
  [[noreturn]] void refuse(const Aws::S3::S3Error& error, const std::string& action, const char* permission) const {
    const std::string& code = error.GetExceptionName();
    if (code == "InvalidAccessKeyId" || code == "ExpiredToken" || code == "InvalidToken") {
      fail("sign_in_refused", "S3 does not know the access key, or it has expired.",
           "Check access_key_id and endpoint.");
    }
    if (code == "SignatureDoesNotMatch") {
      fail("sign_in_refused", "the secret access key is not the one of this access key.",
           "Give secret_access_key again.");
    }
    if (code == "NoSuchBucket") {
      fail("bucket_not_found", fmt::format("there is no bucket {}.", in_quotes(name)), "Check bucket and endpoint.");
    }
    if (code == "AccessDenied") {
      fail("access_denied", fmt::format("S3 does not allow this connection to {} in the bucket {}.", action, name),
           fmt::format("Check its keys or AWS credentials, and give them the permission {}.", permission));
    }
    const bool is_misplaced = code == "PermanentRedirect" || code == "AuthorizationHeaderMalformed";
    fail("request_refused",
         fmt::format("S3 refused to {} (HTTP {}: {}).", action, status_of(error), error.GetMessage().substr(0, 300)),
         is_misplaced ? "Set region to the bucket's own." : "Check endpoint, region and bucket.");
  }
};

Bucket::Bucket(const S3Service& service, std::string name, const Retrier& retrier) {
  start_s3();
  // NOLINTNEXTLINE(modernize-make-unique): the client is built in place, since a copy would open its own connections.
  client_.reset(
      new Client{std::move(name), retrier, {credentials_for(service), nullptr, client_configuration(service)}});
}

Bucket::~Bucket() = default;

BucketPage Bucket::list(const std::string& prefix, int most, const std::string& next, const std::stop_token& stop) {
  s3::ListObjectsV2Request request;
  request.WithBucket(client_->name).WithPrefix(prefix).WithDelimiter("/").WithMaxKeys(most);
  request.SetEncodingType(s3::EncodingType::url);
  if (!next.empty()) request.SetContinuationToken(next);
  const auto outcome = client_->answer([&] { return client_->aws.ListObjectsV2(request); }, stop);
  if (!outcome.IsSuccess()) client_->refuse(outcome.GetError(), "list " + in_quotes("/" + prefix), "s3:ListBucket");
  const s3::ListObjectsV2Result& result = outcome.GetResult();
  BucketPage page{.next = result.GetIsTruncated() ? result.GetNextContinuationToken() : ""};
  // Any web server answers 200, and the SDK takes what is no listing for an empty one.
  if (result.GetName().empty() || (result.GetIsTruncated() && (page.next.empty() || page.next == next))) {
    fail_bad_reply("The S3 endpoint", "something other than a whole listing");
  }
  for (const s3::Object& object : result.GetContents()) {
    page.objects.push_back({listed_key(result, object.GetKey()), object.GetETag(), object.GetSize(),
                            object.GetLastModified().Seconds() * kSecond});
  }
  for (const s3::CommonPrefix& folder : result.GetCommonPrefixes()) {
    page.folders.push_back(listed_key(result, folder.GetPrefix()));
  }
  return page;
}

bool Bucket::has_key_with(const std::string& prefix, const std::stop_token& stop) {
  BucketPage page = list(prefix, 1, "", stop);
  while (page.is_empty() && !page.next.empty()) page = list(prefix, 1, page.next, stop);
  return !page.is_empty();
}

std::optional<BucketObject> Bucket::find(const std::string& key, const std::stop_token& stop) {
  const auto outcome = client_->head(key, stop);
  const s3::HeadObjectResult& found = outcome.GetResult();
  if (outcome.IsSuccess() && !found.GetETag().empty()) {
    return BucketObject{key, found.GetETag(), found.GetContentLength(), found.GetLastModified().Seconds() * kSecond};
  }
  if (!outcome.IsSuccess() && status_of(outcome.GetError()) == 404) return std::nullopt;
  // A refused HEAD gives no reason. A listing gives one, or the object. Directory buckets list only whole folders.
  BucketPage page;
  do {
    page = list(key.substr(0, key.rfind('/') + 1), kFullPage, page.next, stop);
    const auto listed = std::ranges::find(page.objects, key, &BucketObject::key);
    if (listed != page.objects.end()) return *listed;
  } while (!page.next.empty());
  return std::nullopt;
}

bool Bucket::download(const std::string& key, const File& into, std::optional<std::int64_t> enough,
                      const std::stop_token& stop) {
  std::vector<char> buffer(256 << 10);
  for (std::int64_t offset = 0;;) {
    s3::GetObjectRequest request;
    request.WithBucket(client_->name)
        .WithKey(key)
        .WithRange(fmt::format("bytes={}-{}", offset, offset + kPartBytes - 1));
    auto outcome = client_->answer([&] { return client_->aws.GetObject(request); }, stop);
    if (!outcome.IsSuccess()) {
      if (status_of(outcome.GetError()) == 416) return true;  // Nothing lies past the offset.
      if (outcome.GetError().GetExceptionName() == "NoSuchKey") return false;
      client_->refuse(outcome.GetError(), "read " + in_quotes(key), "s3:GetObject");
    }
    const std::int64_t start = offset;
    while (const auto count = outcome.GetResult().GetBody().rdbuf()->sgetn(buffer.data(), std::ssize(buffer))) {
      into.write({buffer.data(), static_cast<std::size_t>(count)});
      offset += count;
    }
    if (enough) limits().file_bytes.check(offset, "the size of the file");
    // "bytes 0-99/1234". Without it, the reply held the whole object.
    const auto total = parse_integer(file_name(outcome.GetResult().GetContentRange()));
    if (offset >= total.value_or(0) || (enough && offset >= *enough)) return true;
    if (offset == start) fail_bad_reply("S3", "an empty part of a file");
  }
}

std::string Bucket::upload(const File& content, const std::string& key, const std::stop_token& stop) {
  const auto outcome = client_->put({}, content, key, stop);
  if (!outcome.IsSuccess()) client_->refuse(outcome.GetError(), "write " + in_quotes(key), "s3:PutObject");
  return outcome.GetResult().GetETag();
}

bool Bucket::create(const File& content, const std::string& key, const std::stop_token& stop) {
  const auto outcome = client_->put(s3::PutObjectRequest().WithIfNoneMatch("*"), content, key, stop);
  if (outcome.IsSuccess()) return true;
  if (const int status = status_of(outcome.GetError()); status == 412 || status == 409) return false;
  client_->refuse(outcome.GetError(), "write " + in_quotes(key), "s3:PutObject");
}

void Bucket::remove(const std::string& key) {
  s3::DeleteObjectRequest request;
  request.WithBucket(client_->name).WithKey(key);
  const auto outcome = client_->answer([&] { return client_->aws.DeleteObject(request); }, {});
  if (!outcome.IsSuccess()) client_->refuse(outcome.GetError(), "delete " + in_quotes(key), "s3:DeleteObject");
}

std::optional<LabelledObject> Bucket::read_label(const std::string& key) {
  const auto outcome = client_->head(key, {});
  if (!outcome.IsSuccess()) {
    if (status_of(outcome.GetError()) == 404) return std::nullopt;
    client_->refuse(outcome.GetError(), "read " + in_quotes(key), "s3:GetObject");
  }
  auto metadata = outcome.GetResult().GetMetadata();
  return LabelledObject{outcome.GetResult().GetETag(), metadata[kLabelField]};
}

void Bucket::replace(const File& content, const std::string& key, const std::string& label, const std::string& etag) {
  s3::PutObjectRequest request;
  request.AddMetadata(kLabelField, label);
  etag.empty() ? request.SetIfNoneMatch("*") : request.SetIfMatch(etag);
  const auto outcome = client_->put(request, content, key, {});
  if (outcome.IsSuccess()) return;
  // The object has changed, is being changed, or has gone.
  const int status = status_of(outcome.GetError());
  if (status == 412 || status == 409 || outcome.GetError().GetExceptionName() == "NoSuchKey") return;
  client_->refuse(outcome.GetError(), "write " + in_quotes(key), "s3:PutObject");
}

}  // namespace sheaf
