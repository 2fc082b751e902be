#include "base/codes/codes.h"

namespace sheaf::codes {
namespace {

constexpr Code kContractsLineageCodes[] = {
    {"contract_accepted_values", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_column", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_expression", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_freshness", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_not_null", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_pattern", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_range", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_references", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_row_count", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_unique", kError | kWarning, "That [rule](contracts.md) is broken, or cannot be evaluated"},
    {"contract_exists", kError, "`contract propose --apply` would replace a contract"},
    {"lineage_not_sent", kError | kWarning, "Events did not reach the [OpenLineage](openlineage.md) collector"},
    {"overdue", kError | kWarning, "The last successful run is older than a `freshness` rule allows"},
};

constexpr Code kJobsSchedulesNotificationsUploadsCodes[] = {
    {"channel_in_use", kError, "Datasources notify the channel that was to be removed", 409},
    {"message_not_sent", kError | kWarning,
     "A webhook or mail server did not take a message. An error from `channel test`"},
    {"next_firings", kNotice, "A schedule was saved; it gives the next five firings"},
    {"no_upload", kError, "No file has been sent to the upload yet"},
    {"not_an_upload", kError, "A file was sent to a datasource that has a source of its own"},
    {"run_abandoned", kError, "A job was interrupted three times, and is not started again"},
    {"schedule_switched_off", kError | kWarning, "The schedule's author may no longer refresh the datasource"},
    {"too_many_jobs", kError, "A user has 20 previews and checks under way. Worth trying later"},
    {"unknown_channel", kError, "There is no channel of that name", 404},
    {"unknown_job", kError, "There is no such job, or it ended over an hour ago", 404},
};

constexpr Code kHomeFolderCodes[] = {
    {"ambiguous_name", kError, "Several connections, datasources or files have that last name"},
    {"backup_damaged", kError, "The folder is no backup, or one of its files is missing or has changed"},
    {"backup_overtaken", kError,
     "Refreshes kept removing versions before the backup could copy them. Worth trying later"},
    {"bad_fernet_key", kError, "`SECURITY__FERNET_KEY` or the key file does not hold a key"},
    {"bad_name", kError, "A name is empty, too long, or holds what a name cannot"},
    {"bad_text", kError, "Text with a zero byte, or that is not UTF-8, cannot go into a PostgreSQL catalog"},
    {"catalog_busy", kError, "Another process held the catalog for a minute. Worth trying later"},
    {"catalog_damaged", kError, "The catalog is no sound SQLite database"},
    {"catalog_failed", kError, "The catalog could not be read or written"},
    {"catalog_unreachable", kError, "PostgreSQL is away, or the connection to it broke. Worth trying later"},
    {"clock_off", kWarning, "`doctor`: this machine's clock is over a minute from PostgreSQL's"},
    {"connection_in_use", kError, "Datasources use the connection that was to be removed", 409},
    {"lease_lost", kError, "The process was paused or cut off for too long, and published nothing. Worth trying later"},
    {"little_room", kWarning, "`doctor`: a disk has under 1 GiB free"},
    {"newer_format", kError, "A newer release wrote the catalog, a manifest or a backup"},
    {"no_fernet_key", kError, "With `CATALOG__URL`, a secret needs `SECURITY__FERNET_KEY`"},
    {"no_home", kError, "Nothing says where the home folder is"},
    {"no_version", kError, "The datasource has never been refreshed", 409},
    {"schedule_needs_server", kWarning | kNotice,
     "A schedule was saved, and nothing fires it. A warning from `doctor`"},
    {"key_left_out", kNotice, "The backup does not hold the key to the secrets"},
    {"not_empty", kError, "The installation to restore into holds something"},
    {"restore_not_resumed", kWarning, "After a restore, schedules and deliveries wait until someone resumes them"},
    {"output_exists", kError, "The folder for a backup exists already"},
    {"snapshot_damaged", kError | kWarning,
     "A snapshot or manifest is missing or unreadable. A warning if every file was read again instead"},
    {"source_changed", kError, "A datasource's source would change without `--repoint`"},
    {"unknown_connection", kError, "There is no connection of that name", 404},
    {"unknown_datasource", kError, "There is no datasource of that name", 404},
    {"unknown_run", kError, "There is no such run, or it is no longer kept", 404},
    {"unknown_version", kError, "There is no such version, or it is no longer kept", 404},
    {"wrong_fernet_key", kError | kWarning, "A secret was saved under another key. A warning from `restore`"},
};

constexpr Code kSqlFlowsDbtCodes[] = {
    {"datasource_in_use", kError, "A flow or a contract reads the datasource that is to be removed", 409},
    {"dbt_column_name", kWarning, "A column's name holds a double quote or opens a Jinja tag, which dbt cannot take"},
    {"dbt_folder_taken", kError, "`sheaf dbt` would replace a folder that it did not write"},
    {"dbt_left_out", kWarning,
     "A datasource has no table yet, or a flow lacks an input, so it is not in the dbt project"},
    {"dbt_null_text", kWarning, "A seed holds the text `null`, which dbt may load as no value"},
    {"dbt_rule_left_out", kNotice, "A contract's rule needs earlier runs, or a table that is not in the dbt project"},
    {"flow_cycle", kError, "A flow would depend on its own result"},
    {"flow_switched_off", kError | kWarning,
     "The flow's author is gone, or may no longer run it, deliver it or view one of its inputs"},
    {"sql_error", kError, "DuckDB cannot parse or compute the SQL of a query, a flow or a rule"},
    {"sql_failed", kError, "DuckDB could not be loaded, or could not run a comparison"},
    {"sql_refused", kError, "SQL is not one SELECT, or reaches for something other than datasources"},
    {"sql_values_dropped", kWarning, "SQL gave infinities, or dates outside the calendar, which are left empty"},
};

constexpr Code kRowsCellsApiCodes[] = {
    {"bad_filter", kError, "A filter is malformed, or its value does not fit its column's type"},
    {"no_source_cells", kError, "The cells around a finding were asked of a flow"},
    {"page_too_large", kError,
     "A page of rows, or the stretch of up to 5,000 sorted rows that holds it, is past 64 MiB"},
};

constexpr Code kRunsCodes[] = {
    {"already_running", kError, "Another run of the datasource is under way. Worth trying later", 409},
    {"bad_file_name", kError, "The name of a file is not UTF-8"},
    {"column_added", kError | kWarning, "The table gains a column. An error under `schema_changes: fail`"},
    {"column_removed", kError | kWarning, "The table loses a column. Likewise"},
    {"column_retyped", kError | kWarning | kNotice,
     "A column changes type. Likewise, but only a notice between `int64` and `float64`"},
    {"file_deferred", kWarning,
     "A file kept changing, is still being written or is within `settle_seconds`, and is left for a later run"},
    {"blank_keys", kWarning, "Some rows have no key, so no other file can replace them"},
    {"broken_link", kError, "A link to a folder leads nowhere, and the table would lose the files behind it"},
    {"caught_up", kNotice, "An append mode read periods that the path had moved past since the last successful run"},
    {"delivery_behind", kWarning, "A destination has not received the current version yet"},
    {"file_removed", kNotice, "A file was removed while the run was reading it"},
    {"file_renamed", kNotice, "A file is an old one under a new name, so its rows count once"},
    {"file_replaced", kWarning, "An unchanged file loses all its rows, because another file brings the same key"},
    {"file_still_matches", kNotice, "A forgotten file is still there, and the next refresh may read it as new"},
    {"file_vanished", kWarning, "A file is gone from a path still being read, and its rows are kept"},
    {"files_emptied", kNotice, "Files that had rows have none now"},
    {"files_gone", kNotice, "Files went, and their rows with them"},
    {"files_left_path", kNotice, "The path's dates or the settings no longer take some files"},
    {"input_failing", kError, "An input of a flow is not being kept current"},
    {"kept_rows_do_not_fit", kError, "Rows that cannot be read again cannot take the new `column_types` or `rename`"},
    {"missing_files", kError | kWarning,
     "Combinations of the variables have no file. An error under `missing_files: fail`"},
    {"keys_in_doubt", kError,
     "An edited file has keys that other files corrected, and it is unclear which rows are newer"},
    {"keys_in_several_files", kNotice, "New files bring the same keys, and the one modified last has them"},
    {"keys_stay_replaced", kNotice,
     "An edit did not touch rows that other files have corrected, so the corrections stay"},
    {"missing_key", kError | kWarning, "A file lacks a column that `keys` names. A warning from `diff`"},
    {"more_findings", kNotice, "The history keeps only a run's first 200 findings"},
    {"most_files_gone", kError, "Most files went or were emptied, and none replace them"},
    {"files_not_taken", kNotice, "Files are named almost as the path says, but without a date where it wants one"},
    {"name_does_not_fit", kError, "A file's path gives a variable two values, or a date that does not exist"},
    {"no_submissions", kError, "The datasource has no variables, or no refresh has listed its files yet"},
    {"older_versions", kNotice, "`latest_per` leaves out files that a newer one replaces"},
    {"no_files_read", kError, "Every matching file was skipped"},
    {"no_files_ready", kError, "Every file that could be read was deferred. Worth trying later"},
    {"possible_rename", kError, "A new file may be one that has just gone, renamed and edited"},
    {"repeated_keys", kWarning, "Some keys are on several rows of the table"},
    {"run_died", kError, "The run's process ended before the run did"},
    {"schedule_paused", kError | kWarning | kNotice, "A rollback paused the schedule"},
    {"schedule_missed", kError, "A schedule did not fire when it was due"},
    {"settings_need_accept", kError, "Kept rows cannot follow a change of settings, so the run waits for `--accept`"},
    {"stable_path_behind", kWarning, "The version was published, but `current.parquet` could not be moved"},
    {"unknown_file", kError, "`datasource forget` names a file that the table does not know"},
};

}  // namespace

std::vector<Topic> run_topics() {
  return {
      {"Contracts and lineage", kContractsLineageCodes},
      {"Jobs, schedules, notifications and uploads", kJobsSchedulesNotificationsUploadsCodes},
      {"The home folder", kHomeFolderCodes},
      {"SQL, flows and dbt", kSqlFlowsDbtCodes},
      {"Rows and cells in the API", kRowsCellsApiCodes},
      {"Runs", kRunsCodes},
  };
}

}  // namespace sheaf::codes
