#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <unistd.h>

#include <array>

#include "app/connections/login.h"
#include "base/environment.h"
#include "base/shell_word.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/redirect_listener.h"

namespace sheaf::cli {
namespace {

// The address has been printed, so nothing is lost if this fails.
void open_in_browser(std::string address) {
  const bool has_desktop = environment_text("DISPLAY") || environment_text("WAYLAND_DISPLAY");
  std::string program = environment_text("BROWSER").value_or(has_desktop ? "xdg-open" : "");
  if (program.empty()) return;
  posix_spawn_file_actions_t silence;
  ::posix_spawn_file_actions_init(&silence);
  for (const int stream : {0, 1, 2}) ::posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_RDWR, 0);
  const std::array<char*, 3> words{program.data(), address.data(), nullptr};
  ::posix_spawnp(nullptr, program.c_str(), &silence, nullptr, words.data(), environ);
  ::posix_spawn_file_actions_destroy(&silence);
}

std::string login_in_browser(const Invocation& call, const Context& context) {
  RedirectListener listener;
  const BrowserLogin login = begin_login(context, call.arguments()[0], listener.address());
  call.console().note("Sign in at this address, in a browser on this machine. Without one, use --device-code.");
  call.console().note(login.address);
  call.console().hint(
      "The app registration needs the redirect address http://localhost under Mobile and desktop applications, and "
      "admin consent to the delegated permissions Sites.Read.All and Files.Read.All.");
  open_in_browser(login.address);
  const auto query = listener.wait_for(login.state, kLoginLifetime, call.stop());
  if (!query) {
    fail("sign_in_expired", "the browser did not come back from the sign-in.",
         "Try again. If the page showed an AADSTS code, give it to an administrator of Entra ID.");
  }
  try {
    std::string name = complete_login(context, *query, call.stop());
    listener.answer("Sheaf is signed in. You can close this tab.\n");
    return name;
  } catch (const Error& error) {
    listener.answer(fmt::format("The sign-in failed: {}\nThe terminal says what to do.\n", error.what()));
    throw;
  }
}

std::string login_on_device(const Invocation& call, const Context& context) {
  const DeviceLogin login = begin_device_login(context, call.arguments()[0], call.stop());
  call.console().note(fmt::format("On any device, open {} and enter the code {}", login.page, login.user_code));
  return complete_device_login(context, login.ticket, call.stop());
}

void run_connection_login(Invocation& call) {
  const Context context = open_context(call);
  const std::string name = call.is_on("device-code") ? login_on_device(call, context) : login_in_browser(call, context);
  print_outcome(call, {{"connection", name}, {"status", "succeeded"}}, fmt::format("connection {}: signed in", name));
  call.console().hint(fmt::format("Next: sheaf discover {} --format excel", shell_word(name)));
}

}  // namespace

Command connection_login_command() {
  return {.name = "connection login",
          .summary = "Sign in to a SharePoint connection with your work or school account.",
          .details =
              "For a connection with auth: user. An administrator prepares one app registration for everyone: under "
              "Authentication, add http://localhost to Mobile and desktop applications and turn on Allow public "
              "client flows; under API permissions, add the delegated Microsoft Graph permissions Sites.Read.All and "
              "Files.Read.All (Files.ReadWrite.All for allow_write), and press Grant admin consent.",
          .arguments = {"NAME", 1, 1},
          .flags = {{"device-code", "", "Show a code to enter on another device, for a machine without a browser."}},
          .example = "sheaf connection login Operations/sharepoint",
          .run = run_connection_login};
}

}  // namespace sheaf::cli
