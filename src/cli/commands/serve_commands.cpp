#include "base/json.h"
#include "cli/commands.h"
#include "cli/open_context.h"
#include "cli/wording.h"
#include "server/serve.h"

namespace sheaf::cli {
namespace {

void announce_server(const Invocation& call, const server::Listening& listening) {
  Console& console = call.console();
  const bool needs_setup = !listening.setup_link.empty();
  if (listening.exposed) {
    console.findings({make_warning("no_tls", "other machines can connect, and their passwords travel in clear.",
                                   "Set SERVER__TLS_CERTIFICATE_FILE, or put a TLS proxy in front and give its address "
                                   "in SERVER__PUBLIC_URL.")});
  }
  if (call.json()) {
    return console.print_json(
        {{"address", listening.address}, {"setup_link", needs_setup ? Json(listening.setup_link) : Json()}});
  }
  console.print("Sheaf is at " + listening.address);
  if (needs_setup) console.print("Create the first administrator, within a day, at " + listening.setup_link);
}

void run_serve(Invocation& call) {
  const std::int64_t port = call.integer("port", 0).value_or(8470);
  if (port > 65'535) call.misuse("--port may be at most 65535.");
  const std::string host = call.text("host").value_or("127.0.0.1");
  if (host.empty()) call.misuse("--host is empty.");
  const server::ServerOptions options = server::server_options(host, static_cast<int>(port));
  const std::shared_ptr<Home> home = open_context(call).shared_home();
  server::serve(home, options, std::bind_front(announce_server, std::cref(call)),
                timed_log(call.console(), home->clock()), call.stop());
}

void run_openapi(Invocation& call) { call.console().print(Json::parse(server::openapi_text()).dump(2)); }

}  // namespace

std::vector<Command> serve_commands() {
  return {{.name = "serve",
           .summary = "Run the web app, the API and the schedules, until stopped.",
           .details = "The first start prints a link that creates the first administrator.",
           .flags = {{"host", "ADDRESS", "Where to listen (127.0.0.1). 0.0.0.0 lets other machines connect."},
                     {"port", "N", "The port (8470). 0 takes any that is free."}},
           .example = "sheaf serve --port 8470",
           .run = run_serve},
          {.name = "openapi",
           .summary = "Print the OpenAPI document of the server's API.",
           .uses_home = false,
           .reports = false,
           .example = "sheaf openapi > openapi.json",
           .run = run_openapi}};
}

}  // namespace sheaf::cli
