#include "app/accounts/folders.h"
#include "cli/changes.h"
#include "cli/commands.h"
#include "cli/listing.h"
#include "cli/open_context.h"
#include "cli/wording.h"

namespace sheaf::cli {
namespace {

void run_folder_list(Invocation& call) {
  for (const FolderState& folder : list_folders(open_context(call)))
    print_outcome(call, folder, folder_label(folder.name));
}

void run_folder_add(Invocation& call) { print_change(call, add_folder(open_context(call), call.arguments()[0])); }

void run_folder_move(Invocation& call) {
  print_change(call, move_folder(open_context(call), call.arguments()[0], call.arguments()[1]));
}

void run_folder_remove(Invocation& call) { print_change(call, delete_folder(open_context(call), call.arguments()[0])); }

}  // namespace

std::vector<Command> folder_commands() {
  return {
      {.name = "folder list", .summary = "List the folders.", .example = "sheaf folder list", .run = run_folder_list},
      {.name = "folder add",
       .summary = "Make a folder, and any that are missing above it.",
       .arguments = {"NAME", 1, 1},
       .example = "sheaf folder add Operations/Tables",
       .run = run_folder_add},
      {.name = "folder move",
       .summary = "Rename or move a folder, with all that it holds and its grants.",
       .details = "A new name that ends with / is the folder to move it into.",
       .arguments = {"NAME NEW_NAME", 2, 2},
       .example = "sheaf folder move Operations/Tables Archive/",
       .run = run_folder_move},
      {.name = "folder remove",
       .summary = "Delete a folder that holds no connection or datasource.",
       .arguments = {"NAME", 1, 1},
       .example = "sheaf folder remove Archive",
       .run = run_folder_remove}};
}

}  // namespace sheaf::cli
