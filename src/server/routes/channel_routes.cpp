#include "app/notify/channels.h"
#include "server/routes/route_table.h"

namespace sheaf::server {
namespace {

Reply answer_test_channel(Call& call) {
  test_channel(call.context(), call.name(), call.effort().stop);
  return {};
}

}  // namespace

RouteSet channel_routes() {
  return {"Channels",
          {{"Channel",
            "{name: string, type: string, settings?: object, secrets?: string[], datasources?: string[], waiting?: "
            "count}"}},
          {{.method = "GET",
            .path = "/channels",
            .id = "listChannels",
            .summary = "Where notifications can go. Only administrators get more than name and type.",
            .needs = "user",
            .reply = "Page<Channel>",
            .answer = [](Call& call) { return call.page(list_channels(call.context())); }},
           {.method = "POST",
            .path = "/channels",
            .id = "addChannel",
            .summary = "Create a channel. `type` is among the settings.",
            .needs = "administrator",
            .body = "{name: string, settings: object}",
            .reply = "Change",
            .status = 201,
            .example = R"({"name": "chat", "settings": {"type": "webhook", "url": "http://127.0.0.1:9/hook"}})",
            .answer =
                [](Call& call) {
                  return json_reply(add_channel(call.context(), call.body["name"], call.body["settings"]));
                }},
           {.method = "PATCH",
            .path = "/channels/{name}",
            .id = "editChannel",
            .summary = "Change a channel's settings.",
            .needs = "administrator",
            .body = "{settings: object, expected?: object}",
            .reply = "Change",
            .example = R"({"settings": {"url": "http://127.0.0.1:9/other"}})",
            .answer =
                [](Call& call) {
                  return json_reply(edit_channel(call.context(), call.name(), call.body["settings"], {},
                                                 call.body.value("expected", Json::object())));
                }},
           {.method = "DELETE",
            .path = "/channels/{name}",
            .id = "deleteChannel",
            .summary = "Delete a channel that no datasource uses.",
            .needs = "administrator",
            .reply = "Change",
            .answer = [](Call& call) { return json_reply(delete_channel(call.context(), call.name())); }},
           {.method = "POST",
            .path = "/channels/{name}/test",
            .id = "testChannel",
            .summary = "Send a message now.",
            .needs = "administrator",
            .status = 204,
            .answer = answer_test_channel}}};
}

}  // namespace sheaf::server
