#include "server/serve.h"

#include <fmt/format.h>

#include "app/accounts/sessions.h"
#include "app/jobs/background.h"
#include "base/error.h"
#include "net/url.h"
#include "server/api/openapi.h"
#include "server/routes/route_table.h"
#include "server/site.h"

namespace sheaf::server {
namespace {

Listener take_address(const ListenOptions& options) {
  try {
    return Listener(options);
  } catch (const AddressError& error) {
    fail("cannot_listen", fmt::format("could not listen on {}, port {}: {}.", options.host, options.port, error.what()),
         "Stop the program that has the port, or choose another with --port.");
  } catch (const CertificateError& error) {
    fail_usage(
        "bad_environment", fmt::format("the TLS certificate cannot be used: {}.", error.what()),
        "Give the chain in SERVER__TLS_CERTIFICATE_FILE and its key in SERVER__TLS_KEY_FILE, as unencrypted PEM.");
  }
}

std::string own_address(const ListenOptions& options, int port) {
  return fmt::format("{}://{}:{}", options.certificate_file.empty() ? "http" : "https",
                     options.host.contains(':') ? "[" + options.host + "]" : options.host, port);
}

}  // namespace

void serve(const std::shared_ptr<Home>& home, const ServerOptions& options,
           const std::function<void(const Listening&)>& announce, const LogLine& log, const std::stop_token& stop) {
  Listener listener = take_address(options.listen);
  const std::string address = own_address(options.listen, listener.port());
  const std::string outside = options.public_url.empty() ? address : options.public_url;
  const bool https = outside.starts_with("https:");
  Background background(home, log);
  Services services{home, [&] { background.queue().wake(); }, stop, https, outside};
  if (options.sign_on) services.sign_on = std::make_shared<SignOnProvider>(*options.sign_on, home->clock());
  if (!services.takes_passwords()) Accounts(home->catalog().database()).remove_password_sessions();
  Site site(options, services, log);
  const auto secret = services.takes_passwords() ? begin_setup(*home) : std::nullopt;
  announce({.address = address,
            .setup_link = secret ? outside + "/setup#" + *secret : "",
            .exposed = !https && !parse_url(address).value_or(Url()).is_loopback()});
  listener.run({.answer = [&](const Request& request) { return site.answer(request); },
                .refuse = [&](int status) { return site.refuse(status); }},
               stop);
  if (!stop.stop_requested()) fail("cannot_listen", "the system stopped passing on connections.", "Start it again.");
}

const std::string& openapi_text() {
  static const std::string text = json_line(openapi_document(Router(route_table()), SHEAF_VERSION));
  return text;
}

}  // namespace sheaf::server
