#include "connectors/sharepoint/entra_refusals.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "connectors/json_reply.h"

namespace sheaf {
namespace {

constexpr const char* kLoginAgain = "Sign in again.";
constexpr const char* kAskForConsent =
    "Ask an administrator to open the application's API permissions in Entra ID, add the delegated Microsoft Graph "
    "permissions Sites.Read.All and Files.Read.All (Files.ReadWrite.All with allow_write), and press Grant admin "
    "consent. Then sign in again.";
constexpr const char* kAskForException =
    "Ask an administrator to look up the policy in the sign-in log, and to allow this sign-in. Policies often forbid "
    "device codes or unmanaged machines; an application with a certificate may be the way through.";

struct EntraRefusal {
  std::int64_t number;  // The AADSTS code.
  const char* code;
  const char* cause;
  const char* remedy;
};

constexpr EntraRefusal kEntraRefusals[] = {
    {7000215, "wrong_secret", "the client secret is wrong",
     "Set client_secret to the secret's Value, not its Secret ID. The value is shown only once, so you may have to "
     "add a new secret under Certificates & secrets."},
    {7000222, "expired_secret", "the client secret has expired",
     "Add a new secret under the application's Certificates & secrets, and set client_secret to its Value."},
    {700016, "unknown_application", "this tenant has no application with this client ID",
     "Compare client_id and tenant_id with the application's Overview page. Use its Application (client) ID, not its "
     "Object ID."},
    {90002, "unknown_tenant", "there is no such tenant",
     "Set tenant_id to the Directory (tenant) ID on the application's Overview page."},
    {90038, "unknown_tenant", "the tenant belongs to another Microsoft cloud",
     "Set SHAREPOINT__LOGIN_BASE and SHAREPOINT__GRAPH_BASE to that cloud's addresses."},
    {7000112, "sign_in_refused", "the application is disabled",
     "Ask an administrator to enable it, under Enterprise applications."},
    {70011, "sign_in_refused", "it gives no tokens for this Graph address",
     "Set SHAREPOINT__LOGIN_BASE and SHAREPOINT__GRAPH_BASE to addresses of the same cloud."},
    {700027, "wrong_certificate", "the application does not have this certificate",
     "Upload the certificate, without its key, under the application's Certificates & secrets."},
    {700024, "wrong_clock", "this machine's clock is wrong", "Set it right, and turn on time synchronisation."},
    {53003, "conditional_access", "a Conditional Access policy blocks the sign-in", kAskForException},
    {53000, "conditional_access", "a Conditional Access policy demands a compliant device", kAskForException},
    {530035, "conditional_access", "the tenant's security defaults block the sign-in", kAskForException},
    {50173, "sign_in_revoked", "the sign-in was revoked, by an administrator or a change of password", kLoginAgain},
    {700082, "sign_in_expired", "the sign-in has expired, because it was not used for too long", kLoginAgain},
    {70008, "sign_in_expired", "the sign-in has expired", kLoginAgain},
    {70043, "sign_in_expired", "the tenant wants its users to sign in anew from time to time", kLoginAgain},
    {50076, "sign_in_expired", "the account must now pass multi-factor authentication", kLoginAgain},
    {50079, "sign_in_expired", "the account must first set up multi-factor authentication", kLoginAgain},
    {54005, "sign_in_expired", "the code of this sign-in was already used", kLoginAgain},
    {kDeviceCodeExpired, "sign_in_expired", "the code was not entered in time", kLoginAgain},
    {kUserDeclined, "sign_in_declined", "the sign-in was declined", kLoginAgain},
    {65001, "consent_needed", "the application lacks admin consent", kAskForConsent},
    {90094, "consent_needed", "the application lacks admin consent", kAskForConsent},
    {50020, "guest_account", "the account belongs to another organisation, and is no guest of this tenant",
     "Sign in with an account of the organisation that owns the site, or have yours invited as a guest and accept the "
     "invitation. A private browser window lets you choose the account."},
    {50105, "sign_in_refused", "the account is not assigned to the application",
     "Ask an administrator to add it under Enterprise applications, the application, Users and groups."},
    {50194, "unknown_tenant", "the application belongs to one tenant, and tenant_id names none",
     "Set tenant_id to the Directory (tenant) ID on the application's Overview page."},
    {7000218, "public_client_off", "the application is not allowed to sign users in without a secret",
     "Under the application's Authentication, turn on Allow public client flows, and list the redirect address under "
     "Mobile and desktop applications, not under Web."},
    {50011, "sign_in_refused", "the redirect address is not registered",
     "Under the application's Authentication, add it to Mobile and desktop applications: http://localhost for the "
     "command line."},
};

// The description is left out: its wording is not ours to rely on, and it may repeat what was sent.
std::int64_t aadsts_of(const HttpReply& reply) {
  const Json body = parse_leniently(reply.body);
  const Json& numbers = array_member(body, "error_codes");
  return !numbers.empty() && numbers[0].is_number_integer() ? numbers[0].get<std::int64_t>() : 0;
}

}  // namespace

void fail_entra(std::int64_t aadsts, const std::string& status, const ConnectionAccess& access) {
  const std::string refused = fmt::format("{} refused the connection {}", kEntra, access.name);
  for (const EntraRefusal& known : kEntraRefusals) {
    if (known.number != aadsts) continue;
    Fixes fixes;
    if (known.remedy == kLoginAgain || known.remedy == kAskForConsent) {
      fixes.push_back(action_fix("Sign in", "connection login", access.name));
    }
    fail(known.code, fmt::format("{}: {} (AADSTS{}).", refused, known.cause, aadsts), known.remedy, {}, fixes);
  }
  fail("sign_in_refused",
       fmt::format("{} ({}{}).", refused, status, aadsts == 0 ? "" : fmt::format(", AADSTS{}", aadsts)),
       "Check tenant_id and client_id, and give the secret or sign in again. The application's sign-in log in Entra ID "
       "gives the reason.");
}

void fail_entra(const HttpReply& reply, const ConnectionAccess& access) {
  fail_entra(aadsts_of(reply), fmt::format("HTTP {}", reply.status), access);
}

std::string entra_cause(const HttpReply& reply) {
  const auto* known = std::ranges::find(kEntraRefusals, aadsts_of(reply), &EntraRefusal::number);
  return known == std::end(kEntraRefusals) ? fmt::format("HTTP {}", reply.status)
                                           : fmt::format("{} (AADSTS{})", known->cause, known->number);
}

}  // namespace sheaf
