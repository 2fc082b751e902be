#include "base/codes/codes.h"

namespace sheaf::codes {
namespace {

constexpr Code kGeneralCodes[] = {
    {"bad_environment", kError, "An environment variable has a value that Sheaf cannot use"},
    {"bad_setting", kError, "A setting has a value that it cannot take"},
    {"cancelled", kError, "The command was interrupted"},
    {"disk_full", kError, "A write failed for lack of space"},
    {"file_access", kError, "A local file could not be opened, read or written"},
    {"limit_exceeded", kError, "The input is past a limit, which the message names"},
    {"missing_setting", kError, "A required setting is not given"},
    {"unknown_setting", kError, "There is no setting of that name"},
};

constexpr Code kCommandsOutputCodes[] = {
    {"bad_usage", kError, "A command's arguments or flags do not fit it"},
    {"bad_yaml", kError, "The file given to `apply` is not YAML, or not two lists of entries"},
    {"declined", kError,
     "The question before a removal was not answered with yes, or there is no terminal and no `--yes`"},
    {"formula_guard", kNotice, "Text that a spreadsheet would run got an apostrophe in CSV output"},
    {"internal_error", kError, "A bug in Sheaf", 500},
    {"missing_secret", kError, "A new connection is not given its secret"},
    {"name_taken", kError, "Another thing of that kind has that name", 409},
    {"stale_write", kError, "Someone else changed the same thing during an edit, so it was not saved", 409},
    {"out_of_memory", kError, "The system gave no more memory"},
    {"output_is_input", kError, "The file after `-o` is among those to read, or among the snapshots"},
    {"secret_in_flag", kError, "A secret was given as a flag's value"},
    {"secret_needed_again", kError, "An edit changes where a secret goes, and does not give the secret"},
    {"settings_changed", kError,
     "The connection was edited during its test, or the datasource during its run in a way that affects the table or "
     "its deliveries; try again"},
    {"too_large_for_xlsx", kError, "The table has more rows or columns, or a longer text, than Excel holds"},
    {"unknown_command", kError, "There is no command of that name"},
    {"unknown_flag", kError, "The command has no flag of that name"},
    {"unset_variable", kError, "An environment variable named in YAML or by a flag is not set"},
    {"written_as_text", kNotice, "Values that Excel would change are text cells in xlsx output"},
};

constexpr Code kAccountsPermissionsCodes[] = {
    {"author_changed", kNotice,
     "An edit changed what a flow or schedule reads or writes, so it now has the editor's rights"},
    {"take_over_needed", kError,
     "The edit would use the author's rights, or restart work that has stopped; take the datasource over", 409},
    {"author_gone", kError, "The user whose rights a schedule, flow or contract acts with is removed or disabled", 403},
    {"contract_lacks_rights", kError | kWarning, "The author may no longer view a datasource that the contract reads"},
    {"bad_credentials", kError, "The name or the password is wrong", 401},
    {"bad_password", kError, "A new password is too short or too long"},
    {"bad_return_address", kError, "A single sign-on was asked to return to a page of another site"},
    {"no_sign_on", kError, "Single sign-on is not set up on this server", 409},
    {"passwords_off", kError, "The server takes only single sign-on", 403},
    {"session_needed", kError, "Only a session, not a token, can link a user to single sign-on", 403},
    {"sign_on_refused", kError, "A single sign-on failed a check, which the message names", 403},
    {"sign_on_unavailable", kError, "The provider of single sign-on does not answer, or not as the standard says"},
    {"bad_setup_link", kError, "The link for the first administrator is wrong, used or over a day old", 403},
    {"bad_time", kError, "An expiry or `--since` is no time or length of time, or the expiry is past"},
    {"folder_not_empty", kError, "The folder to delete holds a connection or a datasource", 409},
    {"forbidden", kError, "The user lacks a capability, which the message names", 403},
    {"last_administrator", kError, "The change would leave no administrator", 409},
    {"not_signed_in", kError, "The request has no session or token that is still good", 401},
    {"read_only_token", kError, "A read-only token was used to change or run something", 403},
    {"schedule_lacks_rights", kError | kWarning,
     "The author may not refresh the datasource, so its schedule cannot fire. On saving, this and the other findings "
     "about an author's rights are warnings"},
    {"server_file", kError, "A setting sent to the API names a file or a variable of the server"},
    {"server_variable", kError, "A setting sent to the API names a file or a variable of the server"},
    {"too_many_attempts", kError, "Too many sign-ins have failed in 15 minutes", 429},
    {"unknown_capability", kError, "There is no such thing, or the user may not see it"},
    {"unknown_folder", kError, "There is no such thing, or the user may not see it", 404},
    {"unknown_grant", kError, "There is no such thing, or the user may not see it", 404},
    {"unknown_group", kError, "There is no such thing, or the user may not see it", 404},
    {"unknown_token", kError, "There is no such thing, or the user may not see it", 404},
    {"unknown_user", kError, "There is no such thing, or the user may not see it", 404},
    {"wrong_password", kError, "The current password, given to change it, is wrong", 403},
};

constexpr Code kServerCodes[] = {
    {"bad_request", kError, "The request is not HTTP, or its query or body does not fit the route"},
    {"body_too_large", kError, "A JSON body is past its limit", 413},
    {"cannot_listen", kError, "The address is taken, or is not this machine's"},
    {"client_stalled", kError, "The body came too slowly, or not whole", 408},
    {"cross_site", kError, "A page of another site made the browser send the request", 403},
    {"no_tls", kWarning, "Other machines can connect, and nothing encrypts what they send"},
    {"not_ready", kError, "`/readyz` could not read the catalog"},
    {"too_many_waiting", kError, "64 of a user's queries, sorted views or downloads are waiting for their turn", 429},
    {"unknown_route", kError, "Nothing is at that path, or it takes another method", 404},
};

}  // namespace

std::vector<Topic> general_topics() {
  return {
      {"General", kGeneralCodes},
      {"Commands and output", kCommandsOutputCodes},
      {"Accounts and permissions", kAccountsPermissionsCodes},
      {"The server", kServerCodes},
  };
}

}  // namespace sheaf::codes
