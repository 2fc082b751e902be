#include "connectors/sftp/sftp_connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/json.h"
#include "base/text.h"
#include "connectors/connection_settings.h"
#include "connectors/file_destination.h"
#include "connectors/json_reply.h"
#include "connectors/sftp/sftp_store.h"
#include "connectors/test_steps.h"

namespace sheaf {
namespace {

std::unique_ptr<FileTarget> open_sftp(const ConnectionAccess& access, const std::stop_token& stop) {
  auto server = std::make_unique<SftpServer>(access, text_member(access.settings, "host_key"));
  const std::string root = find_sftp_root(*server, access, stop);
  return open_sftp_store(std::move(server), root, access.clock);
}

std::vector<TestStep> test_sftp(const ConnectionAccess& access, const std::stop_token& stop) {
  TestSteps steps;
  const std::string pinned = text_member(access.settings, "host_key");
  HostKey key;
  steps.run("host key", [&](Findings& notices) {
    key = SftpServer(access, pinned).host_key(stop);
    if (pinned.empty()) {
      notices.push_back(make_notice(
          "host_key_pinned", fmt::format("the host key {} is now pinned, and any other is refused.", key.fingerprint),
          "Compare it with the fingerprint that the server's administrator gives."));
    }
    return fmt::format("{} ({})", key.fingerprint, key.type);
  });
  auto server = std::make_unique<SftpServer>(access, key.fingerprint);
  steps.run("sign-in", [&](Findings&) {
    server->use([](SftpSession&) {}, stop);
    return "signed in as " + text_member(access.settings, "user");
  });
  std::string root;
  steps.run("root", [&](Findings&) { return root = find_sftp_root(*server, access, stop); });
  steps.run("folder",
            [&](Findings&) { return describe_top(*open_sftp_store(std::move(server), root, access.clock), stop); });
  std::vector<TestStep> outcome = steps.finish();
  if (!key.fingerprint.empty()) outcome.front().learnt["host_key"] = key.fingerprint;
  return outcome;
}

StoreAddress sftp_address(const Json& settings) {
  const std::string server = host_and_port(settings, 22);
  const std::string root = text_member(settings, "root");
  return {"sftp://" + server, root, join({server, text_member(settings, "user"), root}, "/")};
}

// The secret that is given decides how it signs in.
void prepare_sftp_secret(Json& settings) {
  take_key_file(settings, "private_key", "PRIVATE KEY");
  if (settings.contains("private_key")) {
    if (settings.contains("password")) fail_setting("password", "is given together with a key.", "Give one of them.");
    if (!is_usable_private_key(text_member(settings, "private_key"))) {
      fail_setting("private_key", "is not a private key in OpenSSH or PEM format, or has a passphrase.",
                   "Give the private half, not the .pub file. `ssh-keygen -p` takes the passphrase off a copy, and "
                   "PuTTYgen exports a .ppk key in OpenSSH format.");
    }
    settings["auth"] = "key";
  } else if (settings.contains("password") || !settings.contains("auth")) {
    settings["auth"] = "password";
  }
}

void prepare_host_key(Json& settings) {
  constexpr std::size_t kFingerprintLength = 50;
  // It may be pasted with the rest of the line that ssh-keygen -l prints.
  const std::vector<std::string> words = split(trim(text_member(settings, "host_key")), ' ');
  const auto fingerprint =
      std::ranges::find_if(words, [](const std::string& word) { return word.starts_with("SHA256:"); });
  const std::string text = fingerprint == words.end() ? "" : fingerprint->substr(0, fingerprint->find('='));
  if (text.size() != kFingerprintLength) {
    fail_setting("host_key", "is not a SHA256 fingerprint.",
                 "Give it as `ssh-keygen -l` prints it, or leave it out and test the connection.");
  }
  settings["host_key"] = text;
}

void prepare_sftp(Json& settings) {
  prepare_host(settings);
  if (trim(text_member(settings, "user")).empty()) fail_setting("user", "is empty.", "Give the name to sign in with.");
  // SFTP starts in the user's home, and knows no tilde.
  if (const std::string root = settings.value("root", "."); root.empty() || root == "~" || root.starts_with("~/")) {
    settings["root"] = "." + root.substr(std::min<std::size_t>(root.size(), 1));
  }
  if (settings.contains("host_key")) prepare_host_key(settings);
  prepare_sftp_secret(settings);
  settings = check_settings(sftp_connection_type().settings, settings);  // Puts a new auth in its place.
}

// A file that declares the connection need not be updated after the test, and never takes the pin away.
void carry_over_sftp(Json& given, const Json& stored) {
  const bool same_host = equals_ascii_case(trim(text_member(given, "host")), text_member(stored, "host"));
  if (same_host && stored.contains("host_key") && member(given, "host_key").is_null()) {
    given["host_key"] = stored["host_key"];
  }
  if (member(given, "auth").is_null()) given["auth"] = stored["auth"];
}

}  // namespace

ConnectionType sftp_connection_type() {
  Setting password = password_setting();
  password.form.only_with = {"auth", "password"};
  return {
      .name = "sftp",
      .summary = "A folder on an SFTP server",
      .look = {"SFTP", "server", "host"},
      .settings =
          {host_setting(),
           port_setting("22"),
           user_setting(),
           {.name = "auth",
            .type = SettingType::choice,
            .help = "How the user signs in. Giving a password or a key sets it.",
            .fallback = "password",
            .choices = {"password", "key"},
            .form = {.shown = InForm::always,
                     .label = "Sign in with",
                     .help = "How the user signs in.",
                     .options = {{"password", "A password"}, {"key", "A private key"}}}},
           password,
           {.name = "private_key_file",
            .help = "A file with the user's private key, which is read once and stored encrypted.",
            .local_path = true},
           {.name = "private_key",
            .help = "The user's private key, without a passphrase.",
            .secret = true,
            .form = {.multiline = true, .only_with = {"auth", "key"}}},
           {.name = "root",
            .help = "The folder that paths start from. Nothing outside it can be reached.",
            .fallback = "the user's home",
            .guards_secret = true,
            .form = {.shown = InForm::always}},
           {.name = "host_key",
            .help = "The SHA256 fingerprint of the server's key. The first `connection test` sets it.",
            .guards_secret = true,
            .form = {.help = "The SHA256 fingerprint of the server's key. The first test sets it."}},
           {.name = "legacy_algorithms",
            .type = SettingType::boolean,
            .help =
                "Also accept SHA-1 and CBC, which are no longer thought safe, from a server that has nothing newer.",
            .fallback = "false",
            .guards_secret = true},
           allow_write_setting()},
      .prepare = prepare_sftp,
      .test = test_sftp,
      .open_store = open_sftp,
      .address = sftp_address,
      .destination = file_destination(open_sftp),
      .uses_secret = [](const Json& settings,
                        std::string_view secret) { return (settings["auth"] == "key") == (secret == "private_key"); },
      .carry_over = carry_over_sftp};
}

}  // namespace sheaf
