#include "base/codes/codes.h"

namespace sheaf::codes {
namespace {

constexpr Code kMicrosoftAccountsSharepointCodes[] = {
    {"bad_certificate", kError, "The PEM text lacks a certificate, or its RSA key without a password"},
    {"wrong_certificate", kError, "The application does not have this certificate"},
    {"expired_certificate", kError, "The application's certificate has expired"},
    {"sign_in_needed", kError | kNotice,
     "Nobody has signed in to a connection with `auth: user`. A notice on saving it"},
    {"sign_in_revoked", kError, "A user's sign-in was revoked"},
    {"sign_in_expired", kError, "A user's sign-in, or the code for one, has run out"},
    {"sign_in_declined", kError, "The user declined to sign in"},
    {"stale_sign_in", kError, "A sign-in was begun too long ago, by someone else, or before the connection changed"},
    {"no_user_sign_in", kError, "`connection login` was given a connection without `auth: user`"},
    {"consent_needed", kError, "The application lacks admin consent to its delegated permissions"},
    {"public_client_off", kError, "The application may not sign users in without a secret"},
    {"guest_account", kError, "The account belongs to another organisation and was not invited"},
    {"conditional_access", kError, "A policy of the tenant blocks the sign-in"},
    {"folder_not_found", kError, "The folder in `url`, or the one given to `discover`, is not there"},
    {"write_denied", kError, "SharePoint does not let the connection write"},
    {"write_failed", kError,
     "SharePoint did not store a delivered file: no room, a forbidden name, or something in the way"},
    {"file_locked", kError, "The file to replace is open or checked out"},
    {"upload_interrupted", kError, "SharePoint ended an upload before the file was whole"},
    {"list_not_found", kError, "The site has no such list, or the connection may not see it"},
    {"list_time_zone", kError,
     "The day of a list's date depends on the site's time zone, which `site_timezone` must give"},
    {"list_value", kError, "An item of a list has a value that its column's type cannot hold"},
};

constexpr Code kDiscoveryCodes[] = {
    {"file_gone", kError,
     "A file was deleted between its listing and its sample. It shows as `file_unreadable`. Also the file of a finding "
     "whose cells are asked for"},
    {"file_unreadable", kWarning, "A file or sheet cannot be read as a table, or no datasource could name it"},
    {"no_rows_yet", kWarning, "The files of a table have a header and no rows"},
    {"no_tables", kWarning, "No table was found"},
    {"stale_table", kWarning, "A datasource's files, sheet, tab or list are gone or empty"},
};

constexpr Code kSourcesCodes[] = {
    {"broken_shortcut", kError, "A shortcut in Google Drive leads to something that the account cannot read"},
    {"access_denied", kError,
     "The application signed in to Microsoft, but lacks `Sites.Selected` or the grant on the site; or an SFTP, S3 or "
     "PostgreSQL user lacks a permission"},
    {"account_gone", kError, "The Google service account is deleted or disabled"},
    {"ambiguous_path", kError, "A path fits several names that differ only in letter case"},
    {"bad_key", kError, "What was given is not a service account's JSON key"},
    {"bad_reply", kError, "A service sent something that its own rules do not allow"},
    {"bucket_not_found", kError, "There is no S3 bucket of that name"},
    {"cell_loading", kError, "A formula in a Google spreadsheet has no result yet"},
    {"download_refused", kError, "SharePoint lists a file but will not hand it over, as with malware"},
    {"drive_api_off", kError | kWarning, "The Google Drive API is off, so spreadsheets cannot be listed"},
    {"empty_prefix", kWarning, "An S3 bucket holds nothing under `prefix`"},
    {"empty_range", kError, "A variable's range has no values"},
    {"expired_secret", kError, "The client secret has expired"},
    {"folder_gone", kError, "A folder was moved or deleted while it was being listed"},
    {"host_key_changed", kError, "An SFTP server shows another host key than the pinned one"},
    {"host_key_pinned", kNotice, "The test has pinned an SFTP server's host key"},
    {"host_key_unknown", kError, "An sftp connection has no host key yet; test it first"},
    {"no_common_algorithm", kError, "An SFTP server offers no algorithm that the connection accepts"},
    {"key_revoked", kError, "The service account's key is deleted, disabled or expired"},
    {"library_not_found", kError, "The site has no such library"},
    {"no_files", kError, "No file matches the path"},
    {"not_a_spreadsheet", kError, "The link is to an Excel file or another file in Google Drive"},
    {"not_shared", kError, "The spreadsheet is not shared with the service account"},
    {"nothing_shared", kWarning, "No spreadsheet is shared with the service account"},
    {"outside_root", kError, "A link leads out of the root of a folder or sftp connection"},
    {"request_refused", kError, "A service refused a request for a reason that Sheaf does not know"},
    {"root_not_found", kError, "The root of a folder or sftp connection is not there"},
    {"service_unavailable", kError, "A service kept answering with a server error"},
    {"sheets_api_off", kError, "The Google Sheets API is off in the account's project"},
    {"sign_in_refused", kError, "A service or server refused the sign-in for another reason"},
    {"site_locked", kError, "The SharePoint site is locked or archived"},
    {"site_not_found", kError, "There is no SharePoint site at `url` in this tenant"},
    {"spreadsheet_not_found", kError, "There is no spreadsheet with that ID"},
    {"tab_changing", kError, "Rows kept moving while a tab was read"},
    {"tab_not_found", kError, "The tab does not exist, was deleted, or holds no cells"},
    {"throttled", kError, "A service kept refusing requests as too many, or asks for too long a wait"},
    {"unknown_application", kError, "The tenant has no application with that client ID"},
    {"unknown_tenant", kError, "The tenant does not exist in this Microsoft cloud"},
    {"unreachable", kError, "A service could not be reached, or its replies kept breaking off"},
    {"unticked_rows", kNotice, "Rows of nothing but unticked checkboxes, below the data, were left out"},
    {"untrusted_certificate", kError, "A server's TLS certificate could not be verified"},
    {"wrong_clock", kError, "Microsoft or Google refused the sign-in because this machine's clock is off"},
    {"wrong_secret", kError, "The client secret is wrong"},
};

constexpr Code kDestinationsCodes[] = {
    {"column_in_use", kError, "A column went or changed type, and a view in PostgreSQL depends on it"},
    {"column_renamed", kWarning, "A column's name is too long for PostgreSQL, or reserved there"},
    {"delta_feature", kError, "The Delta table has a feature or a rule that Sheaf cannot honour"},
    {"delta_log_unreadable", kError, "Part of a Delta table's log is missing or damaged"},
    {"delta_names_changed", kNotice, "Columns have other names in the Delta table, which refuses some characters"},
    {"delta_not_tidied", kWarning, "A Delta table was delivered, but its checkpoint or clean-up failed"},
    {"destination_changed", kWarning, "The destination no longer held what was sent, and was delivered again"},
    {"destination_clash", kError, "A datasource reads the destination's file, or it has another writer"},
    {"foreign_column", kError, "A column that was added to the table by hand holds values that a delivery would lose"},
    {"foreign_file", kError, "The file exists, and is not as this datasource delivered it"},
    {"foreign_table", kError, "The table exists, and this datasource did not create it"},
    {"no_writable_schema", kWarning, "The PostgreSQL user may create a table in no schema"},
    {"not_readable", kError, "A postgres connection was given as a source"},
    {"not_writable", kError, "The connection lacks `allow_write`, or its type takes no files"},
    {"path_blocked", kError, "A file, folder or link stands in the way of a delivered file"},
    {"restored_version", kWarning, "A failed run does not deliver the version that came from a backup"},
    {"table_busy", kError,
     "Another PostgreSQL session held a lock on the table for too long, or other writers kept committing to a Delta "
     "table"},
    {"table_referenced", kError, "The delivery would change another table, through a foreign key or inheritance"},
    {"text_not_storable", kError, "A text holds a NUL character, which PostgreSQL cannot store"},
    {"time_not_in_zone", kError, "A timestamp is one that the clocks of the destination's timezone skip"},
};

}  // namespace

std::vector<Topic> connector_topics() {
  return {
      {"Microsoft accounts and SharePoint", kMicrosoftAccountsSharepointCodes},
      {"Discovery", kDiscoveryCodes},
      {"Sources", kSourcesCodes},
      {"Destinations", kDestinationsCodes},
  };
}

}  // namespace sheaf::codes
