#include "connectors/s3/bucket/cancellable_http.h"

#include <aws/core/http/HttpClientFactory.h>
#include <aws/core/http/curl/CurlHttpClient.h>
#include <aws/core/http/standard/StandardHttpRequest.h>

namespace sheaf {
namespace {

namespace http = Aws::Http;

thread_local const std::stop_token* stop_of_thread = nullptr;

class CancellableClient final : public http::CurlHttpClient {
 public:
  using CurlHttpClient::CurlHttpClient;

 private:
  void OverrideOptionsOnConnectionHandle(CURL* easy) const override {
    const curl_xferinfo_callback is_cancelled = [](void*, curl_off_t, curl_off_t, curl_off_t, curl_off_t) -> int {
      return stop_of_thread != nullptr && stop_of_thread->stop_requested();
    };
    curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, is_cancelled);
    curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
  }
};

class CancellableClientFactory final : public http::HttpClientFactory {
 public:
  std::shared_ptr<http::HttpClient> CreateHttpClient(const Aws::Client::ClientConfiguration& config) const override {
    return std::make_shared<CancellableClient>(config);
  }

  std::shared_ptr<http::HttpRequest> CreateHttpRequest(const Aws::String& uri, http::HttpMethod method,
                                                       const Aws::IOStreamFactory& streams) const override {
    return CreateHttpRequest(http::URI(uri), method, streams);
  }

  std::shared_ptr<http::HttpRequest> CreateHttpRequest(const http::URI& uri, http::HttpMethod method,
                                                       const Aws::IOStreamFactory& streams) const override {
    auto request = std::make_shared<http::Standard::StandardHttpRequest>(uri, method);
    request->SetResponseStreamFactory(streams);
    return request;
  }

  void InitStaticState() override { http::CurlHttpClient::InitGlobalState(); }
};

}  // namespace

void use_cancellable_http() {
  http::SetHttpClientFactory(std::make_shared<CancellableClientFactory>());
  http::InitHttp();
}

CancelRequestsOn::CancelRequestsOn(const std::stop_token& stop) { stop_of_thread = &stop; }

CancelRequestsOn::~CancelRequestsOn() { stop_of_thread = nullptr; }

}  // namespace sheaf
