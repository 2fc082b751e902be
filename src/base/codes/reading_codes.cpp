#include "base/codes/codes.h"

namespace sheaf::codes {
namespace {

constexpr Code kFileFormatsCodes[] = {
    {"ambiguous_delimiter", kError, "Two characters divide a CSV file equally well; set `delimiter`"},
    {"assumed_code_page", kWarning, "An Excel 95 workbook names no code page, and its text was read as Windows-1252"},
    {"bad_code_page", kError, "An Excel 95 workbook's code page is unknown, or does not fit its text"},
    {"damaged_file", kError, "A workbook's contents contradict its format or its checksums"},
    {"doubtful_encoding", kWarning, "A CSV file that seems to be UTF-8 was read in the other `encoding` that is set"},
    {"empty_file", kError, "The file holds nothing"},
    {"encrypted_file", kError, "The workbook is encrypted"},
    {"invalid_encoding", kError, "A line of a CSV file holds bytes that its `encoding` does not allow"},
    {"missing_style", kWarning, "An xlsx workbook lacks the format of some numbers, which may therefore be dates"},
    {"not_a_workbook", kError, "The file is something else, such as a web page, a PDF or a zip archive"},
    {"placeholder_formulas", kError | kWarning, "A doubt: every formula in a column is saved as 0, by a program that did not calculate it. A warning from `sheaf cells`"},
    {"stray_quote", kError, "A quoted CSV value goes on after its closing quote"},
    {"truncated_file", kError, "The end of a workbook is missing"},
    {"unclosed_quote", kError, "A quoted CSV value is not closed"},
    {"unsupported_format", kError, "The workbook is in a format that Sheaf does not read, such as Excel 4"},
};

constexpr Code kTablesCodes[] = {
    {"ambiguous_date", kWarning,
     "Nothing proves whether the day or the month comes first, so the column is text; set `date_order`"},
    {"ambiguous_number", kWarning,
     "Nothing proves the decimal separator, so the column is text; set `decimal_separator`"},
    {"bad_date", kWarning, "A number is formatted as a date, and is none"},
    {"cell_type", kError, "A cell does not fit the type that `column_types` gives its column"},
    {"columns_left_out", kNotice, "The file has columns that `columns` does not list"},
    {"copy_name", kWarning, "A file is named like a copy of another in the table"},
    {"duplicate_rows", kWarning, "Two files hold the same rows"},
    {"empty_sheet", kError | kNotice,
     "The sheet or range holds nothing. A notice for one of the sheets that a pattern matches"},
    {"error_cells", kNotice, "Cells such as `#N/A` were read as null"},
    {"error_rows", kNotice, "Rows of nothing but error cells were left out"},
    {"file_changing", kError, "The file changed between two readings"},
    {"file_skipped", kWarning, "`on_error: skip` left out a file that cannot be read"},
    {"header_found", kNotice, "Rows above the header were passed over: by `header: auto`, or because they are `#` comments"},
    {"header_in_doubt", kError, "A doubt: two rows could be the header, or a datasource with `header: none` seems to have one"},
    {"header_like_data", kError, "A doubt: the header looks like a row of data"},
    {"header_not_found", kError, "The row that `header` names is empty"},
    {"headers_dropped", kNotice, "Rows that repeat the header or a title were left out"},
    {"hidden_columns", kNotice, "Hidden columns were read; see `hidden`"},
    {"hidden_sheet", kWarning, "A hidden sheet was read without being named"},
    {"long_row", kError, "A CSV line has more fields than the header"},
    {"merged_cells", kNotice, "Cells among the rows are merged. A text was given to each row, and a number stays in the first"},
    {"missing_column", kNotice, "Some files lack a column that others have"},
    {"missing_name", kError, "A column holds values and has no name"},
    {"mixed_currencies", kWarning, "A column has amounts in several currencies"},
    {"mixed_date_orders", kWarning, "A column has dates with the day first and others with the month first"},
    {"mixed_separators", kWarning, "A column has decimal points and decimal commas"},
    {"mixed_types", kWarning, "A column holds values of several types, and is text"},
    {"no_common_column", kError, "A doubt: a file or sheet has no column in common with the others"},
    {"no_rows", kError, "No file has a row; see `allow_empty`"},
    {"note_under_table", kError, "A doubt: a lone text at the end may be a note or a row"},
    {"notes_dropped", kNotice, "Notes or an end marker under the table were left out"},
    {"null_values", kNotice, "Cells listed in `null_values` were read as null"},
    {"other_sheets", kNotice, "`sheaf read` took one sheet of several"},
    {"shortened_number", kWarning,
     "Text such as `8.00123E+12`, which is what Excel leaves of a long code in a CSV file"},
    {"padded_number", kNotice, "Numbers are shown with leading zeros that they do not have"},
    {"repeated_header", kError, "A doubt: the name of the only column comes again among its values"},
    {"repeated_name", kError, "Two columns have the same name"},
    {"reserved_name", kError, "A column is named like one that Sheaf adds"},
    {"rows_left_out", kNotice, "Rows whose only cells lie outside `columns` were left out"},
    {"rules_dropped", kNotice, "Lines drawn with dashes were left out"},
    {"second_table", kError, "A doubt: another table seems to start under the first"},
    {"shifted_row", kError, "A doubt: a CSV line has an empty field too many, and its values seem to have moved to the right"},
    {"short_row", kError | kWarning, "A CSV line has fewer fields than the header. A doubt if the file may be cut off, or the missing fields may not be the last"},
    {"storage_failed", kError, "A Parquet file, or `STORAGE__URL`, could not be read or written"},
    {"stored_as_text", kNotice, "All the numbers or dates of a workbook column are text cells, so it is text"},
    {"swallowed_lines", kError, "A doubt: a quoted CSV value takes in lines that each look like a row; see `quote`"},
    {"title_above_header", kError, "A doubt: the row that `header` names looks like a title"},
    {"too_many_digits", kWarning, "A number type would lose digits of a column, so it is text"},
    {"totals_disagree", kError, "A doubt: a total is not the sum of its rows"},
    {"totals_dropped", kNotice, "Totals were checked and left out"},
    {"totals_in_doubt", kError, "A doubt: a row such as Gross profit is no sum or difference of others"},
    {"totals_row", kWarning, "A row is a total, and was read as data because of `totals_row: warn`"},
    {"two_digit_year", kWarning, "Dates have years of two digits, so the column is text"},
    {"two_row_header", kError, "A doubt: the header is spread over several rows, or has a row of units under it"},
    {"type_clash", kError, "A column has types in two files that do not join"},
    {"uncached_formula", kError, "A doubt: formulas were saved without their results"},
    {"unknown_column", kError | kNotice, "A setting names a column that no file has. A notice for `rename`"},
    {"unknown_range", kError, "`range` is neither cells nor the name of one range"},
    {"unknown_sheet", kError, "The workbook has no sheet that `sheet` matches"},
};

}  // namespace

std::vector<Topic> reading_topics() {
  return {
      {"File formats", kFileFormatsCodes},
      {"Tables", kTablesCodes},
  };
}

}  // namespace sheaf::codes
