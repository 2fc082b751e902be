#include "connectors/sharepoint/entra_guides.h"

namespace sheaf {
namespace {

constexpr std::string_view kEntraTitle = "Set up in Entra ID";
constexpr std::string_view kRegisterStep =
    "In the Microsoft Entra admin center, open **App registrations**, **New registration**. Note the Application "
    "(client) ID and the Directory (tenant) ID.";

SetupGuide application_guide(std::string_view auth, std::string_view credential_step) {
  constexpr std::string_view kPermit =
      "Under **API permissions**, add the Microsoft Graph application permission `Sites.Selected`, and grant admin "
      "consent.";
  constexpr std::string_view kGrant =
      "Have a SharePoint administrator grant the application `read` on the site, with PnP PowerShell’s "
      "`Grant-PnPAzureADAppSitePermission` or Graph’s `POST /sites/{id}/permissions`.";
  return {.only_with = {"auth", auth},
          .title = kEntraTitle,
          .steps = {kRegisterStep, credential_step, kPermit, kGrant},
          .note =
              "The application reads only the sites that are granted to it. To read as yourself instead, sign in with "
              "a Microsoft account."};
}

SetupGuide account_guide() {
  constexpr std::string_view kRedirect =
      "Under **Authentication**, add the platform **Mobile and desktop applications** with this redirect address, and "
      "turn on **Allow public client flows**.{redirect}";
  constexpr std::string_view kPermit =
      "Under **API permissions**, add the Microsoft Graph delegated permissions `Sites.Read.All`, `Files.Read.All` and "
      "`offline_access`, and press **Grant admin consent**. Add `Files.ReadWrite.All` only to deliver files.";
  return {.only_with = {"auth", "user"},
          .title = kEntraTitle,
          .steps = {kRegisterStep, kRedirect, kPermit},
          .note =
              "An administrator does this once for the whole company. Whoever can use this connection then reads with "
              "your account’s rights, within the URL."};
}

}  // namespace

std::vector<SetupGuide> entra_guides() {
  return {
      application_guide(
          "secret", "Under **Certificates & secrets**, add a client secret and copy its **Value**, not its Secret ID."),
      application_guide(
          "certificate",
          "Under **Certificates & secrets**, upload a certificate. Paste it here with its RSA key, both as PEM text."),
      account_guide()};
}

}  // namespace sheaf
