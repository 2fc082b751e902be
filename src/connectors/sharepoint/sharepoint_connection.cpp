#include "connectors/sharepoint/sharepoint_connection.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/digest.h"
#include "base/json.h"
#include "base/text.h"
#include "connectors/connection_settings.h"
#include "connectors/file_destination.h"
#include "connectors/json_reply.h"
#include "connectors/sharepoint/certificate.h"
#include "connectors/sharepoint/entra_guides.h"
#include "connectors/sharepoint/library_store.h"
#include "connectors/test_steps.h"

namespace sheaf {
namespace {

std::unique_ptr<FileTarget> open_sharepoint(const ConnectionAccess& access, const std::stop_token& stop) {
  const auto graph = std::make_shared<Graph>(access);
  Locator locator(graph, access.settings, stop);
  locator.find_site();
  locator.find_library();
  return open_library(graph, locator.find_folder());
}

std::vector<TestStep> test_sharepoint(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  const auto graph = std::make_shared<Graph>(access);
  Locator locator(graph, access.settings, stop);
  test_graph_token(steps, *graph, access, stop);
  steps.run("site", [&](Findings&) { return locator.find_site(); });
  steps.run("library", [&](Findings&) { return locator.find_library(); });
  steps.run("folder", [&](Findings&) { return describe_top(*open_library(graph, locator.find_folder()), stop); });
  return steps.finish();
}

StoreAddress sharepoint_address(const Json& settings) {
  const SiteAddress site = parse_site_address(text_member(settings, "url"));
  // The token in a sharing link can itself give access, so a hash of it stands in.
  const std::string path =
      site.sharing_link.empty()
          ? site.path
          : "/sharing-link/" + Digest().add(parse_url(site.sharing_link).value().path).hex().substr(0, 12);
  const std::string library = text_member(settings, "library");
  // One connection may name the default library, and another leave it out.
  std::vector<std::string> names = split(fold_case(site.host + path + "/" + percent_decode(library)), '/');
  const auto first = std::ranges::find_if(
      names, [](const std::string& name) { return name == "shared documents" || name == "documents"; });
  if (first != names.end()) names.erase(first);
  return {"https://" + site.host + percent_encode_path(path), library, join(names, "/")};
}

bool sharepoint_uses(const Json& settings, std::string_view secret) {
  return settings.value("auth", "secret") == (secret == "certificate" ? "certificate" : "secret");
}

void prepare_certificate(Json& settings) {
  take_key_file(settings, "certificate", "-----BEGIN");
  if (!settings.contains("certificate")) return;
  check_certificate(text_member(settings, "certificate"));
  if (!settings.contains("auth")) settings["auth"] = "certificate";
}

void prepare_sharepoint(Json& settings) {
  if (!parse_site_address(text_member(settings, "url")).sharing_link.empty() && settings.contains("library")) {
    fail_setting("library", "does not apply to a sharing link, which already names a folder.", "Remove it.");
  }
  prepare_certificate(settings);
  trim_pasted(settings, {"client_secret"});
  for (const char* secret : {"client_secret", "certificate"}) {
    if (!settings.contains(secret) || sharepoint_uses(settings, secret)) continue;
    fail_setting(secret, fmt::format("is not used with auth: {}.", settings.value("auth", "secret")),
                 "Remove it, or change auth.");
  }
  for (const char* name : {"tenant_id", "client_id"}) {
    const std::string value(trim(text_member(settings, name)));
    if (value.empty() || value.starts_with('.') || percent_encode(value) != value) {
      fail_setting(name, "is empty, or holds characters that no ID has.",
                   "Copy it from the application's Overview page in Entra ID.");
    }
    settings[name] = value;
  }
}

}  // namespace

void test_graph_token(TestSteps& steps, Graph& graph, const ConnectionAccess& access, const std::stop_token& stop) {
  steps.run("token", [&](Findings&) {
    graph.sign_in_anew(stop);
    return fmt::format("signed in to {} as {}{}", text_member(access.settings, "tenant_id"),
                       graph.as_user() ? "a user of " : "", text_member(access.settings, "client_id"));
  });
}

ConnectionType sharepoint_connection_type() {
  return {.name = "sharepoint",
          .summary = "A document library on SharePoint Online or OneDrive for Business",
          .look = {"SharePoint", "library", "url", entra_guides()},
          .is_for_administrators = false,
          .login_with = {"auth", "user"},
          .settings =
              {{.name = "url",
                .help = "The address of a site or a folder, as copied from the browser, or a folder's sharing link.",
                .required = true,
                .guards_secret = true},
               {.name = "library",
                .help = "The document library, by the name that SharePoint shows or the one in its address.",
                .fallback = "the one in url, else the site's default library"},
               {.name = "tenant_id",
                .help = "The Directory (tenant) ID, or the tenant's domain, such as acme.onmicrosoft.com.",
                .required = true,
                .guards_secret = true},
               {.name = "client_id",
                .help = "The Application (client) ID of the app registration.",
                .required = true,
                .guards_secret = true},
               {.name = "auth",
                .type = SettingType::choice,
                .help = "Sign in as the application, with a secret or a certificate, or as a user.",
                .fallback = "secret",
                .choices = {"secret", "certificate", "user"},
                .guards_secret = true,
                .form = {.shown = InForm::always,
                         .label = "Sign in with",
                         .options = {{"secret", "An application’s secret"},
                                     {"certificate", "An application’s certificate"},
                                     {"user", "A Microsoft account"}}}},
               {.name = "client_secret",
                .help = "The Value of one of the application's client secrets.",
                .secret = true,
                .form = {.only_with = {"auth", "secret"}}},
               {.name = "certificate_file",
                .help = "A PEM file with the application's certificate and its key. Its content is stored encrypted.",
                .local_path = true},
               {.name = "certificate",
                .help = "The application's certificate and its key, as PEM text. It is stored encrypted.",
                .secret = true,
                .form = {.multiline = true, .only_with = {"auth", "certificate"}}},
               allow_write_setting()},
          .prepare = prepare_sharepoint,
          .test = test_sharepoint,
          .open_store = open_sharepoint,
          .address = sharepoint_address,
          .destination = file_destination(open_sharepoint),
          .uses_secret = sharepoint_uses};
}

}  // namespace sheaf
