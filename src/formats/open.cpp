#include "formats/open.h"

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "formats/containers/relationships.h"
#include "formats/csv/csv.h"
#include "formats/foreign.h"
#include "formats/html/html.h"
#include "formats/ods/ods.h"
#include "formats/unpack.h"
#include "formats/xls/xls.h"
#include "formats/xlsb/xlsb.h"
#include "formats/xlsx/xlsx.h"
#include "formats/xml2003/xml2003.h"

namespace sheaf {
namespace {

bool is_workbook_extension(std::string_view extension) {
  return std::ranges::contains(std::array{"xlsx", "xlsm", "xlsb", "xls", "ods"}, extension);
}

std::unique_ptr<Workbook> open_zipped(ZipArchive zip) {
  if (is_open_document(zip)) return open_ods(std::move(zip));
  const Relationships package(zip, "");
  const Relationship* document = package.of_type("officeDocument");
  const std::string main_part = document != nullptr ? document->target : "xl/workbook.xml";
  if (document == nullptr && !zip.contains(main_part)) refuse_foreign_zip(zip);
  if (file_extension(main_part) == "bin") return open_xlsb(std::move(zip), main_part);
  auto book = read_workbook_xml(*zip.open_small(main_part), main_part);
  if (!book) refuse_foreign_zip(zip);
  return open_xlsx(std::move(zip), main_part, std::move(*book));
}

// Business systems export tab-separated text as .xls, since Excel opens it. Other text under a workbook's name is more
// likely a server's error message, which must not pass for a table without rows.
bool is_tab_separated_export(std::string_view extension, std::string_view head) {
  return extension == "xls" && std::ranges::count(head, '\t') > 1;
}

// No program exports a page under the name of a CSV file or a newer workbook, so there it is a failed download.
bool may_be_a_page(std::string_view extension, Format format) {
  if (format == Format::csv || format == Format::tsv || extension == "csv" || extension == "tsv") return false;
  return extension == "xls" || !is_workbook_extension(extension);
}

}  // namespace

bool format_takes(Format format, std::string_view path) {
  if (file_name(path).starts_with("~$")) return false;
  const std::string extension = file_extension(path);
  const bool text = extension == "csv" || extension == "tsv";
  if (format == Format::tsv) return extension == "tsv";
  return format == Format::csv ? text : is_workbook_extension(extension) || (text && format == Format::automatic);
}

std::unique_ptr<Workbook> open_workbook(File file, std::string_view path, Format format, const CsvOptions& csv) {
  if (file_extension(path) == "gz") file = gunzipped(std::move(file));
  std::array<char, 4096> buffer;
  const std::string_view head(buffer.data(), file.read_at(0, buffer));
  if (starts_as_zip(head)) return open_zipped(ZipArchive(file));
  if (starts_as_xls(head)) return open_xls(std::move(file));
  const std::string extension = file_extension(without_gz(path));
  const MarkupKind markup = markup_of(head);
  if (markup == MarkupKind::xml2003) return open_xml2003(file, csv.encoding);
  if ((markup == MarkupKind::html || markup == MarkupKind::mhtml) && may_be_a_page(extension, format)) {
    auto book = markup == MarkupKind::html ? open_html(file, csv.encoding) : open_mhtml(file, csv.encoding);
    if (!book) refuse_page_without_table();
    return book;
  }
  refuse_if_foreign(head, head.size() < buffer.size());

  const bool workbook_expected =
      format == Format::excel || (format == Format::automatic && is_workbook_extension(extension));
  if (workbook_expected && !is_tab_separated_export(extension, head)) refuse_unknown(head);
  return open_csv(std::move(file), csv, format == Format::tsv || extension == "tsv");
}

}  // namespace sheaf
