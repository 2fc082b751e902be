#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "net/http.h"
#include "net/url.h"
#include "outputs/notify/channel_type.h"

namespace sheaf::notify {
namespace {

// Teams refuses a message over 28 KB, and Slack cuts one at 40,000 characters. Escaping can multiply the size by six.
std::string short_text(const Message& message) {
  constexpr std::size_t kMostBytes = 4'000;
  std::string text = body_text(message);
  if (text.size() <= kMostBytes) return text;
  return std::string(whole_characters(text, kMostBytes)) + "…\n\nThe datasource's last run has the rest.";
}

// Slack reads <!channel> as a call to everyone and <a|b> as a link. A cell's text must be neither.
std::string chat_text(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  return escaped;
}

// A TextRun, unlike a TextBlock, is not read as Markdown.
Json adaptive_card(const std::string& text) {
  const Json run = {{"type", "TextRun"}, {"text", text}};
  const Json block = {{"type", "RichTextBlock"}, {"inlines", Json::array({run})}};
  return {{"contentType", "application/vnd.microsoft.card.adaptive"},
          {"contentUrl", nullptr},
          {"content",
           {{"$schema", "http://adaptivecards.io/schemas/adaptive-card.json"},
            {"type", "AdaptiveCard"},
            {"version", "1.2"},
            {"body", Json::array({block})}}}};
}

void check_webhook(const Json& settings) {
  const std::optional<Url> url = parse_url(settings.at("url").get<std::string>());
  if (url && (url->scheme == "https" || url->is_loopback())) return;
  fail_setting("url", "is not an https address, nor an http one on loopback.",
               "Give the webhook's whole address, as Slack or Teams shows it.");
}

void send_webhook(const Json& settings, const Message& message, const std::stop_token& stop) {
  const std::string address = settings.at("url");
  const Url url = parse_url(address).value();
  Json body = message;
  body["at"] = format_utc_timestamp(message.at);
  body["text"] = chat_text(short_text(message));
  body["mrkdwn"] = false;
  body["unfurl_links"] = false;  // Or Slack would fetch an address that a cell holds.
  // The address of a Teams workflow, which posts cards.
  if (url.path.contains("/triggers/manual/")) {
    body["type"] = "message";
    body["attachments"] = Json::array({adaptive_card(short_text(message))});
  }
  const HttpReply reply = Http().send(
      {.url = address, .method = "POST", .headers = {"Content-Type: application/json"}, .body = json_line(body)}, stop);
  if (reply.status >= 200 && reply.status < 300) return;
  const std::string problem = reply.status == 0 ? reply.problem : fmt::format("{} answered {}", url.host, reply.status);
  throw Error(reply.verdict == HttpReply::Verdict::answered ? Failure::failed : Failure::try_later,
              make_error("message_not_sent", fmt::format("the webhook did not take the message ({}).", problem),
                         "Check that the channel's url is right, and that the webhook still exists."));
}

}  // namespace

ChannelType webhook_type() {
  return {"webhook",
          "Webhook (Slack, Teams)",
          {{.name = "url",
            .help = "The address of a webhook: Slack's, a Teams workflow's, or your own.",
            .required = true,
            .secret = true}},
          check_webhook,
          send_webhook};
}

}  // namespace sheaf::notify
