// Files that turn up under the name of a table, and are none.
#pragma once

#include <string_view>

#include "formats/containers/zip_archive.h"

namespace sheaf {

enum class MarkupKind { none, html, mhtml, xml2003, flat_ods, other_xml };

// The kind of markup that a file starts as.
MarkupKind markup_of(std::string_view head);

// Refuses a file whose first bytes show it to be empty, a web page, XML, a PDF or another known kind.
void refuse_if_foreign(std::string_view head, bool is_whole_file);

// Refuses a page in which no table of data was found.
[[noreturn]] void refuse_page_without_table();

// Refuses a zip archive that is no workbook.
[[noreturn]] void refuse_foreign_zip(const ZipArchive& zip);

// Refuses a file that should be a workbook, and starts as none.
[[noreturn]] void refuse_unknown(std::string_view head);

}  // namespace sheaf
