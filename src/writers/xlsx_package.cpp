#include "writers/xlsx_package.h"

#include <fmt/format.h>
#include <zip.h>

#include <cerrno>
#include <memory>
#include <string_view>

#include "base/error.h"

namespace sheaf {
namespace {

constexpr std::string_view kContentTypes = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.worksheet+xml"/>
<Override PartName="/xl/styles.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.styles+xml"/>
)";

constexpr std::string_view kTableContentType = R"(<Override PartName="/xl/tables/table1.xml"
 ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.table+xml"/>
)";

constexpr std::string_view kPackageRelationships = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="xl/workbook.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"/>
</Relationships>)";

constexpr std::string_view kWorkbook = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"
 xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<bookViews><workbookView/></bookViews>
<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets>
</workbook>)";

constexpr std::string_view kWorkbookRelationships = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="worksheets/sheet1.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"/>
<Relationship Id="rId2" Target="styles.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/styles"/>
</Relationships>)";

constexpr std::string_view kSheetRelationships = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rId1" Target="../tables/table1.xml"
 Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/table"/>
</Relationships>)";

// The cellXfs are in the order of XlsxStyle. Excel insists on the first two fills.
constexpr std::string_view kStyles = R"(<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
<numFmts count="4">
<numFmt numFmtId="164" formatCode="yyyy\-mm\-dd"/>
<numFmt numFmtId="165" formatCode="yyyy\-mm\-dd\ hh:mm:ss"/>
<numFmt numFmtId="166" formatCode="yyyy\-mm\-dd\ hh:mm:ss&quot; UTC&quot;"/>
<numFmt numFmtId="167" formatCode="hh:mm:ss"/>
</numFmts>
<fonts count="2">
<font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="6">
<xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
<xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
<xf numFmtId="164" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="165" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="166" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
<xf numFmtId="167" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>)";

[[noreturn]] void fail_zip(zip_t* archive) {
  errno = zip_error_code_system(zip_get_error(archive));
  fail_system("compress the workbook");
}

void add_zip_part(zip_t* archive, const char* name, zip_source_t* content) {
  constexpr zip_uint32_t kFastest = 1;
  const zip_int64_t index = zip_file_add(archive, name, content, 0);
  if (index < 0) zip_source_free(content);
  if (index < 0 || zip_set_file_compression(archive, index, ZIP_CM_DEFLATE, kFastest) != 0) fail_zip(archive);
}

}  // namespace

void write_xlsx_package(const std::string& path, const std::string& sheet_path, const std::string& table_xml,
                        const std::stop_token& stop) {
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(path.c_str(), ZIP_CREATE, nullptr), &zip_discard);
  if (!archive) fail_system("create " + path);
  const auto add_text = [&](const char* name, std::string_view xml) {
    add_zip_part(archive.get(), name, zip_source_buffer(archive.get(), xml.data(), xml.size(), 0));
  };
  const std::string types = std::string(kContentTypes).append(table_xml.empty() ? "" : kTableContentType) + "</Types>";
  add_text("[Content_Types].xml", types);
  add_text("_rels/.rels", kPackageRelationships);
  add_text("xl/workbook.xml", kWorkbook);
  add_text("xl/_rels/workbook.xml.rels", kWorkbookRelationships);
  add_text("xl/styles.xml", kStyles);
  if (!table_xml.empty()) {
    add_text("xl/worksheets/_rels/sheet1.xml.rels", kSheetRelationships);
    add_text("xl/tables/table1.xml", table_xml);
  }
  add_zip_part(archive.get(), "xl/worksheets/sheet1.xml",
               zip_source_file(archive.get(), sheet_path.c_str(), 0, ZIP_LENGTH_TO_END));

  std::stop_token watched = stop;
  const auto is_cancelled = [](zip_t*, void* token) {
    return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0;
  };
  zip_register_cancel_callback_with_state(archive.get(), is_cancelled, nullptr, &watched);
  if (zip_close(archive.get()) != 0) {
    throw_if_cancelled(stop);
    fail_zip(archive.get());
  }
  std::ignore = archive.release();  // Closing has freed it.
}

}  // namespace sheaf
