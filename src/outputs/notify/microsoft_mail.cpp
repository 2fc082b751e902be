// Mail from a Microsoft 365 mailbox, through Graph's sendMail, as an application with the permission Mail.Send.

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/entra.h"
#include "connectors/sharepoint/entra_refusals.h"
#include "connectors/sharepoint/graph.h"
#include "net/http.h"
#include "net/url.h"
#include "outputs/notify/channel_type.h"
#include "outputs/notify/mail_addresses.h"

namespace sheaf::notify {
namespace {

void check_microsoft_mail(const Json& settings) {
  for (const char* name : {"tenant_id", "client_id"}) {
    const std::string value = settings.at(name);
    if (has_only(value, ".-") && !value.starts_with('.')) continue;
    fail_setting(name, "holds characters that no ID has.", "Copy it from the application's Overview page in Entra ID.");
  }
  check_mail_addresses(settings);
}

[[noreturn]] void fail_unsent_mail(const HttpReply& reply, const std::string& refusal, const char* remedy) {
  const bool is_final = reply.verdict == HttpReply::Verdict::answered;
  throw Error(
      is_final ? Failure::failed : Failure::try_later,
      make_error("message_not_sent",
                 fmt::format("Microsoft 365 did not take the email: {}.", reply.status == 0 ? reply.problem : refusal),
                 is_final ? remedy : "Check the network, and try again."));
}

std::string mail_token(Http& http, const Json& settings, const std::stop_token& stop) {
  const Fields form{{"grant_type", "client_credentials"},
                    {"scope", graph_base() + "/.default"},
                    {"client_id", settings.at("client_id")},
                    {"client_secret", std::string(trim(text_member(settings, "client_secret")))}};
  const HttpReply reply = http.send({.url = entra_url(settings, "token"), .form = encode_fields(form)}, stop);
  if (!reply.ok())
    fail_unsent_mail(reply, entra_cause(reply), "Check the channel's tenant_id, client_id and client_secret.");
  return text_member(parse_leniently(reply.body), "access_token");
}

void send_microsoft_mail(const Json& settings, const Message& message, const std::stop_token& stop) {
  Json mail{{"subject", message.subject}, {"body", {{"contentType", "Text"}, {"content", body_text(message)}}}};
  for (const Json& address : settings.at("to"))
    mail["toRecipients"].push_back({{"emailAddress", {{"address", address}}}});
  Http http;
  const HttpReply reply = http.send(
      {.url = fmt::format("{}/v1.0/users/{}/sendMail", graph_base(), percent_encode(text_member(settings, "from"))),
       .method = "POST",
       .headers = {"Content-Type: application/json"},
       .body = json_line({{"message", mail}, {"saveToSentItems", false}}),
       .bearer = mail_token(http, settings, stop)},
      stop);
  if (reply.status == 202) return;
  fail_unsent_mail(reply, graph_status(reply),
                   is_denial(reply) ? "Give the application the Microsoft Graph application permission Mail.Send, with "
                                      "admin consent, and access to the sender's mailbox."
                                    : "Check that from is the address of a mailbox in this tenant, and check to.");
}

}  // namespace

ChannelType microsoft_mail_type() {
  return {
      "microsoft365",
      "Email through Microsoft 365",
      {{.name = "tenant_id",
        .help = "The Directory (tenant) ID of a microsoft365 channel.",
        .required = true,
        .guards_secret = true},
       {.name = "client_id",
        .help = "The ID of an application with the permission Mail.Send.",
        .required = true,
        .guards_secret = true},
       {.name = "client_secret", .help = "The Value of one of its client secrets.", .required = true, .secret = true},
       sender_setting(),
       recipients_setting()},
      check_microsoft_mail,
      send_microsoft_mail};
}

}  // namespace sheaf::notify
