#include "outputs/notify/mail_addresses.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace sheaf::notify {
namespace {

constexpr std::size_t kMostRecipients = 50;

// Addresses go into commands and headers as they are, so only the plain form is taken.
void check_address(std::string_view setting, const std::string& address) {
  const std::vector<std::string> parts = split(address, '@');
  if (parts.size() == 2 && has_only(parts[0], ".!#$%&'*+/=?^_`{|}~-") && has_only(parts[1], ".-")) return;
  fail_setting(setting, fmt::format("holds {}, which is not a plain email address.", in_quotes(address)),
               "Write it as name@example.com, without a display name.");
}

}  // namespace

Setting sender_setting() { return {.name = "from", .help = "The sender's address.", .required = true}; }

Setting recipients_setting() {
  return {.name = "to", .type = SettingType::name_list, .help = "The recipients' addresses.", .required = true};
}

void check_mail_addresses(const Json& settings) {
  check_address("from", settings.at("from"));
  const Json& recipients = settings.at("to");
  if (recipients.empty() || recipients.size() > kMostRecipients) {
    fail_setting("to", fmt::format("must hold 1 to {} addresses.", kMostRecipients), "For more, use a mailing list.");
  }
  for (const Json& address : recipients) check_address("to", address);
}

bool has_only(std::string_view text, std::string_view marks) {
  const auto is_allowed = [&](char c) {
    return is_digit(c) || (ascii_lower(c) >= 'a' && ascii_lower(c) <= 'z') || marks.contains(c);
  };
  return !text.empty() && std::ranges::all_of(text, is_allowed);
}

}  // namespace sheaf::notify
