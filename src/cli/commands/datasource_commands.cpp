#include <fmt/format.h>

#include "app/datasources/datasources.h"
#include "app/datasources/previews.h"
#include "base/shell_word.h"
#include "base/text.h"
#include "cli/changes.h"
#include "cli/commands.h"
#include "cli/datasource_reports.h"
#include "cli/layout_choice.h"
#include "cli/open_context.h"
#include "cli/setting_flags.h"
#include "definition/declaration.h"

namespace sheaf::cli {
namespace {

void run_datasource_add(Invocation& call) {
  const std::string& name = call.arguments()[0];
  const Json typed = given_settings(call);
  const Context context = open_context(call);
  const Json given = with_chosen_layout(
      call, typed, [&] { return propose_datasource_layouts(context, {name, typed}, call.effort()); });
  if (call.is_on("dry-run")) {
    call.console().progress("reading the first rows");
    const Preview preview = preview_datasource(context, {name, given}, call.effort());
    if (has_error(preview.findings)) call.record_failure(Failure::failed);
    return print_preview(call, name, preview);
  }
  const Change change = add_datasource(context, name, given);
  print_change(call, change);
  call.console().hint(fmt::format("Next: sheaf refresh {}", shell_word(change.name)));
}

void run_datasource_edit(Invocation& call) {
  const Json edit = given_edit(call);
  const bool take_over = call.is_on("take-over");
  if (edit.empty() && !take_over) call.misuse("no setting to change is given.");
  print_change(call, edit_datasource(open_context(call), call.arguments()[0],
                                     {.settings = edit, .repoint = call.is_on("repoint"), .take_over = take_over}));
}

void run_datasource_move(Invocation& call) {
  print_change(call, move_datasource(open_context(call), call.arguments()[0], call.arguments()[1]));
}

void run_datasource_remove(Invocation& call) {
  const Context context = open_context(call);
  const DatasourceState state = show_datasource(context, call.arguments()[0]);
  if (state.version && !call.is_on("yes")) {
    require_unused(context, state.datasource);  // There is no point in asking first.
    const std::string loss = fmt::format("{}, its {} and its history", in_quotes(state.datasource.name),
                                         count_of(state.version->rows, "row"));
    if (!call.console().is_confirmed(fmt::format("Delete {}?", loss))) {
      fail("declined", fmt::format("deleting {} was not confirmed, so nothing was removed.", loss),
           "Answer y at a terminal, or give --yes. The rows of an upload or an append mode may exist nowhere else.");
    }
  }
  print_change(call, delete_datasource(context, state.datasource.name));
}

void run_datasource_list(Invocation& call) { print_datasources(call, list_datasources(open_context(call))); }

void run_datasource_show(Invocation& call) {
  const Context context = open_context(call);
  const DatasourceState state = show_datasource(context, call.arguments()[0]);
  print_datasource(call, state, open_current_table(context, state).get());
}

}  // namespace

std::vector<Command> datasource_commands() {
  return {
      {.name = "datasource add",
       .summary = "Define a table: what to read through a connection, or SQL to compute it.",
       .details =
           "NAME may have folders, as in Operations/Tables/stock. Files need --connection and --path; a "
           "Google Sheet needs --connection and --spreadsheet; a flow needs only --sql. Nothing is read until `sheaf "
           "refresh`.",
       .arguments = {"NAME", 1, 1},
       .flags = {{"dry-run", "", "Show the files, the sheets and the first typed rows, and save nothing."},
                 layout_flag()},
       .settings = datasource_settings,
       .example = "sheaf datasource add stock --connection inbox --path 'counts/*.xlsx' --sheet Inventario --dry-run",
       .run = run_datasource_add},
      {.name = "datasource list",
       .summary = "List the datasources with their state.",
       .example = "sheaf datasource list",
       .run = run_datasource_list},
      {.name = "datasource show",
       .summary = "Show a datasource's settings, state, columns and first rows.",
       .arguments = {"NAME", 1, 1},
       .example = "sheaf datasource show stock",
       .run = run_datasource_show},
      {.name = "datasource edit",
       .summary = "Change some settings of a datasource, from its next run on.",
       .details = "A list that is given replaces the stored one. KEY=VALUE changes that one entry of a map, and "
                  "KEY= takes it out.",
       .arguments = {"NAME", 1, 1},
       .flags = {unset_flag(),
                 repoint_flag(),
                 {"take-over", "", "Become its author: its schedule, flow and contract then act with your rights."}},
       .settings = datasource_settings,
       .example = "sheaf datasource edit stock --column-types code=text --unset date_order",
       .run = run_datasource_edit},
      {.name = "datasource move",
       .summary = "Rename a datasource, or move it to another folder.",
       .details = "A NEW_NAME that ends with / is a folder. The versions and runs stay.",
       .arguments = {"NAME NEW_NAME", 2, 2},
       .example = "sheaf datasource move stock Operations/Tables/",
       .run = run_datasource_move},
      forget_command(),
      {.name = "datasource remove",
       .summary = "Delete a datasource with its versions and runs.",
       .details = "The files that it reads are not touched.",
       .arguments = {"NAME", 1, 1},
       .flags = {{"yes", "", "Do not ask first. Without a terminal, one that has a table needs this.", 'y'}},
       .example = "sheaf datasource remove stock",
       .run = run_datasource_remove}};
}

}  // namespace sheaf::cli
