#include "formats/foreign.h"

#include <algorithm>
#include <array>
#include <string>

#include "base/error.h"
#include "base/text.h"

namespace sheaf {
namespace {

using namespace std::string_view_literals;

constexpr const char* kExportAgain = "Export the table as xlsx or CSV, or leave this file out with exclude.";
constexpr const char* kUnpack = "Unpack it, and read the files that it holds.";
constexpr const char* kNamePacked =
    "If it holds tables, give it a name that ends in .gz or .zip as befits it, or set unpack: true.";
constexpr const char* kSaveAsXlsx = "Open it in a spreadsheet program and save it as xlsx.";

struct Signature {
  std::string_view start;
  const char* kind;
  const char* remedy;
};

constexpr std::array kSignatures{
    Signature{"%PDF-", "a PDF document", kExportAgain},
    Signature{"{\\rtf", "a rich text document", kExportAgain},
    Signature{"\x89PNG", "a picture", kExportAgain},
    Signature{"\xFF\xD8\xFF", "a picture", kExportAgain},
    Signature{"PAR1\x15", "a Parquet file", kExportAgain},
    Signature{"SQLite format 3\0"sv, "an SQLite database", kExportAgain},
    Signature{"\x1F\x8B", "a gzip archive", kNamePacked},
    Signature{"\x28\xB5\x2F\xFD", "a zstd archive", kUnpack},
    Signature{"7z\xBC\xAF", "a 7-Zip archive", kUnpack},
    Signature{"Rar!\x1A", "a RAR archive", kUnpack},
    Signature{"ID;PWXL", "a SYLK sheet", kSaveAsXlsx},
    Signature{"version https://git-lfs.", "a Git LFS pointer", "Fetch the real file with git lfs pull."},
};

[[noreturn]] void refuse_kind(const std::string& kind, const char* remedy) {
  fail_file("not_a_workbook", "the file is " + kind + ", not a workbook or CSV file.", remedy);
}

// In lower case, without a byte order mark or leading space. Dropping zeros makes the markup of UTF-16 legible too.
std::string comparable_text(std::string_view head) {
  for (const std::string_view mark : {"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"}) {
    if (head.starts_with(mark)) head.remove_prefix(mark.size());
  }
  std::string text = ascii_lower(head);
  std::erase(text, '\0');
  text.erase(0, text.find_first_not_of(" \t\r\n"));
  return text;
}

// By known tags alone, since a header may well be <TICKER>,<DATE>.
bool starts_as_html(std::string_view text) {
  const std::string_view tag = text.substr(0, text.find_first_of("> \t\r\n"));
  constexpr std::array kTags{"<!doctype", "<html",   "<head", "<meta",  "<body", "<table",  "<div",
                             "<style",    "<script", "<link", "<title", "<br",   "<center", "<h1",
                             "<h2",       "<h3",     "<p",    "<b",     "<font", "<span"};
  return text.starts_with("<!--") || (std::ranges::contains(kTags, tag) && (tag.size() > 2 || text.contains("</")));
}

void refuse_if_markup(std::string_view head) {
  switch (markup_of(head)) {
    case MarkupKind::none: return;
    case MarkupKind::html:
    case MarkupKind::mhtml:
      refuse_kind("a web page (HTML)",
                  "If it shows the table, give it a name that ends in .xls. If it is a sign-in or error page, download "
                  "the file again.");
    case MarkupKind::flat_ods: refuse_kind("a flat OpenDocument XML document", kSaveAsXlsx);
    default: refuse_kind("an XML document", kExportAgain);
  }
}

}  // namespace

MarkupKind markup_of(std::string_view head) {
  const std::string text = comparable_text(head);
  if (text.starts_with("mime-version:") || (text.starts_with("from:") && text.contains("\nmime-version:")))
    return MarkupKind::mhtml;
  const bool xml = text.starts_with("<?xml") || text.starts_with("<?mso-") || text.starts_with("<workbook") ||
                   text.starts_with("<ss:workbook");
  if (xml && text.contains("urn:schemas-microsoft-com:office:spreadsheet") && !text.contains("<html ") &&
      !text.contains("<html>")) {
    return MarkupKind::xml2003;
  }
  if (starts_as_html(text) || (xml && text.contains("<html"))) return MarkupKind::html;
  if (!xml) return MarkupKind::none;
  return text.contains("opendocument") ? MarkupKind::flat_ods : MarkupKind::other_xml;
}

void refuse_page_without_table() {
  refuse_kind("a web page (HTML) without a table of data",
              "If it is a sign-in or error page, download the file again. If Excel saved it, with its sheets in a "
              "folder beside it, open it there and save it as xlsx.");
}

void refuse_if_foreign(std::string_view head, bool is_whole_file) {
  for (const Signature& signature : kSignatures) {
    if (head.starts_with(signature.start)) refuse_kind(signature.kind, signature.remedy);
  }
  if (head.size() > 262 && head.substr(257).starts_with("ustar") && head.contains('\0'))
    refuse_kind("a tar archive", kUnpack);
  if (comparable_text(head).empty() && is_whole_file) {
    fail_file("empty_file", "the file is empty.",
              "If it is still being saved or uploaded, try again. Otherwise replace it, or leave it out with exclude.");
  }
  refuse_if_markup(head);
}

void refuse_foreign_zip(const ZipArchive& zip) {
  if (zip.contains("word/document.xml")) refuse_kind("a Word document", kExportAgain);
  if (zip.contains("ppt/presentation.xml")) refuse_kind("a PowerPoint presentation", kExportAgain);
  if (zip.contains("Index/Document.iwa")) refuse_kind("an Apple Numbers, Pages or Keynote document", kExportAgain);
  refuse_kind("a zip archive", kNamePacked);
}

void refuse_unknown(std::string_view head) {
  if (head.contains('\0')) refuse_kind("of an unknown kind", kExportAgain);
  const std::string_view line =
      head.substr(0, std::ranges::find_if(head, [](char c) { return c < ' '; }) - head.begin());
  fail_file("not_a_workbook", "the file is plain text, not a workbook; it starts " + in_quotes(line) + ".",
            "If it is a table, give it a name that ends in .csv. Otherwise download or export it again.");
}

}  // namespace sheaf
