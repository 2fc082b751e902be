#include "formats/xlsx/styles.h"

#include <cstdint>
#include <map>
#include <string>

#include "formats/containers/xml.h"

namespace sheaf {

std::vector<NumberFormat> read_xlsx_styles(ByteStream& stream, std::string_view part) {
  std::map<std::uint32_t, NumberFormat> own_formats;
  std::vector<std::uint32_t> format_ids;
  std::string section;
  visit_xml_elements(stream, part,
                     [&](std::string_view parent, std::string_view name, const XmlAttributes& attributes) {
                       if (parent == "styleSheet") section = name;
                       if (section == "numFmts" && name == "numFmt") {
                         if (const auto id = attributes.count("numFmtId"))
                           own_formats[*id] = parse_number_format(attributes.text("formatCode"));
                       }
                       // A style may be given twice, as a Choice for one program and a Fallback for all others.
                       if (section == "cellXfs" && name == "xf" && parent != "Choice") {
                         format_ids.push_back(attributes.count("numFmtId").value_or(0));
                       }
                     });
  std::vector<NumberFormat> formats;
  formats.reserve(format_ids.size());
  for (const std::uint32_t id : format_ids) {
    const auto own = own_formats.find(id);
    formats.push_back(own != own_formats.end() ? own->second : builtin_number_format(id));
  }
  return formats;
}

std::vector<CellLook> read_xlsx_looks(ByteStream& stream, std::string_view part) {
  std::vector<bool> bold_fonts;
  std::vector<CellLook> looks;
  std::string section;
  const auto visit = [&](std::string_view parent, std::string_view name, const XmlAttributes& attributes) {
    if (parent == "styleSheet") section = name;
    if (section == "fonts" && parent != "Choice") {
      if (name == "font") bold_fonts.push_back(false);
      if (name == "b" && !bold_fonts.empty()) bold_fonts.back() = !attributes.find("val") || attributes.flag("val");
    } else if (section == "cellXfs" && name == "xf" && parent != "Choice") {
      const std::uint32_t font = lenient_count(attributes.text("fontId")).value_or(0);
      looks.push_back({.bold = font < bold_fonts.size() && bold_fonts[font]});
    } else if (section == "cellXfs" && name == "alignment" && !looks.empty()) {
      looks.back().indent =
          static_cast<std::uint8_t>(std::min(lenient_count(attributes.text("indent")).value_or(0), 15U));
    }
  };
  visit_xml_elements(stream, part, visit);
  return looks;
}

}  // namespace sheaf
