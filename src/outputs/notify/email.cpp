#include <curl/curl.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <new>

#include "base/base64.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "net/http.h"
#include "outputs/notify/channel_type.h"
#include "outputs/notify/mail_addresses.h"

namespace sheaf::notify {
namespace {

std::string security_of(const Json& settings) { return settings.value("security", "starttls"); }

void check_email(const Json& settings) {
  if (!has_only(settings.at("host").get<std::string>(), ".-_")) {
    fail_setting("host", "is not a host name.",
                 "Give the name alone, such as smtp.example.com. The port has its own setting.");
  }
  check_mail_addresses(settings);
  if (settings.contains("user") && security_of(settings) == "none") {
    fail_setting("security", "is none, which would send the password in clear.", "Choose starttls or tls.");
  }
}

// RFC 2047: an encoded word has at most 75 characters, and never splits a character.
std::string header_text(std::string_view text) {
  constexpr std::size_t kWordBytes = 39;
  std::vector<std::string> words;
  while (!text.empty()) {
    // At least a byte, as the text may not be UTF-8.
    const std::size_t length = std::max<std::size_t>(whole_characters(text, kWordBytes).size(), 1);
    words.push_back(fmt::format("=?UTF-8?B?{}?=", base64(text.substr(0, length))));
    text.remove_prefix(length);
  }
  return join(words, "\r\n ");
}

struct CurlList {
  void add(const std::string& line) { lines.reset(curl_slist_append(lines.release(), line.c_str())); }

  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> lines{nullptr, &curl_slist_free_all};
};

CurlList email_headers(const Json& settings, const Message& message) {
  const std::string sender = settings.at("from");
  const std::chrono::sys_seconds at(std::chrono::seconds(message.at / kSecond));
  CurlList headers;
  headers.add(fmt::format("Date: {:%a, %d %b %Y %H:%M:%S} +0000", at));
  headers.add(fmt::format("From: Sheaf <{}>", sender));
  headers.add("To: " + join(settings.at("to").get<std::vector<std::string>>(), ",\r\n "));
  headers.add("Subject: " + header_text(message.subject));
  headers.add(fmt::format("Message-ID: <{}@{}>", message.id, split(sender, '@').back()));
  headers.add("Auto-Submitted: auto-generated");
  return headers;
}

void set_server(CURL* easy, const Json& settings) {
  const std::string security = security_of(settings);
  const int port = settings.value("port", security == "starttls" ? 587 : security == "tls" ? 465 : 25);
  const std::string url =
      fmt::format("{}://{}:{}", security == "tls" ? "smtps" : "smtp", settings.at("host").get<std::string>(), port);
  curl_easy_setopt(easy, CURLOPT_URL, url.c_str());
  curl_easy_setopt(easy, CURLOPT_PROXY, "");
  curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(easy, CURLOPT_TIMEOUT, static_cast<long>(http_timeout_seconds()));
  if (security != "none") curl_easy_setopt(easy, CURLOPT_USE_SSL, static_cast<long>(CURLUSESSL_ALL));
  if (const auto certificates = trusted_certificates()) curl_easy_setopt(easy, CURLOPT_CAINFO, certificates->c_str());
  if (!settings.contains("user")) return;
  curl_easy_setopt(easy, CURLOPT_USERNAME, settings.at("user").get<std::string>().c_str());
  curl_easy_setopt(easy, CURLOPT_PASSWORD, settings.value("password", "").c_str());
}

int is_stop_requested(void* stop, curl_off_t /*total*/, curl_off_t /*done*/, curl_off_t /*total*/,
                      curl_off_t /*done*/) {
  return static_cast<const std::stop_token*>(stop)->stop_requested() ? 1 : 0;
}

[[noreturn]] void fail_unsent_email(CURL* easy, CURLcode code, const std::string& host) {
  long reply = 0;
  curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &reply);
  const bool is_untrusted = code == CURLE_PEER_FAILED_VERIFICATION;
  const bool is_final = reply >= 500 || is_untrusted || code == CURLE_USE_SSL_FAILED;
  const std::string problem = reply >= 400 ? fmt::format("it answered {}", reply) : curl_easy_strerror(code);
  const char* remedy = host.ends_with("office365.com")
                           ? "Microsoft 365 is ending SMTP passwords. Use a channel of the type microsoft365."
                       : code == CURLE_LOGIN_DENIED ? "Check the channel's user and password."
                       : is_untrusted ? "Check the host's name, or set SSL_CERT_FILE to its authority's certificate."
                                      : "Check the channel's host, port, security and addresses.";
  throw Error(is_final ? Failure::failed : Failure::try_later,
              make_error("message_not_sent", fmt::format("{} did not take the email ({}).", host, problem), remedy));
}

void send_email(const Json& settings, const Message& message, const std::stop_token& stop) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(curl_easy_init(), &curl_easy_cleanup);
  if (!handle) throw std::bad_alloc();
  CURL* easy = handle.get();
  set_server(easy, settings);
  CurlList recipients;
  for (const Json& address : settings.at("to")) recipients.add(address);
  const CurlList headers = email_headers(settings, message);
  const std::string text = join(split(body_text(message), '\n'), "\r\n") + "\r\n";
  const std::unique_ptr<curl_mime, decltype(&curl_mime_free)> body(curl_mime_init(easy), &curl_mime_free);
  curl_mimepart* part = curl_mime_addpart(body.get());
  curl_mime_data(part, text.data(), text.size());
  curl_mime_type(part, "text/plain; charset=utf-8");
  curl_mime_encoder(part, "quoted-printable");
  curl_easy_setopt(easy, CURLOPT_MAIL_FROM, settings.at("from").get<std::string>().c_str());
  curl_easy_setopt(easy, CURLOPT_MAIL_RCPT, recipients.lines.get());
  curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers.lines.get());
  curl_easy_setopt(easy, CURLOPT_MIMEPOST, body.get());
  curl_easy_setopt(easy, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(easy, CURLOPT_XFERINFOFUNCTION, &is_stop_requested);
  curl_easy_setopt(easy, CURLOPT_XFERINFODATA, &stop);
  const CURLcode code = curl_easy_perform(easy);
  if (code == CURLE_OK) return;
  throw_if_cancelled(stop);
  fail_unsent_email(easy, code, settings.at("host"));
}

}  // namespace

ChannelType email_type() {
  using enum SettingType;
  return {"email",
          "Email",
          {{.name = "host", .help = "The SMTP server of an email channel.", .required = true, .guards_secret = true},
           {.name = "port",
            .type = integer,
            .help = "Its port: by default 587 for starttls, 465 for tls and 25 for none.",
            .least = 1,
            .most = 65'535,
            .guards_secret = true},
           {.name = "security",
            .type = choice,
            .help = "How the connection to it is encrypted.",
            .fallback = "starttls",
            .choices = {"starttls", "tls", "none"}},
           {.name = "user", .help = "Who to sign in as, if the server asks.", .guards_secret = true},
           {.name = "password", .help = "That user's password.", .secret = true},
           sender_setting(),
           recipients_setting()},
          check_email,
          send_email};
}

}  // namespace sheaf::notify
