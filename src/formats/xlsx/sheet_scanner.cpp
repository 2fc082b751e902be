// The fast way through a sheet. A row is scanned whole before any of it counts, so that at the first surprise expat can
// start at the row's own beginning.
#include "formats/xlsx/sheet_xml.h"
#include "formats/xlsx/xml_cursor.h"

namespace sheaf {
namespace {

template <bool Prefixed>
class RowScanner : public XmlCursor<Prefixed> {
 public:
  RowScanner(const char* at, const SharedStrings& strings) : XmlCursor<Prefixed>(at), strings_(strings) {}

  [[gnu::always_inline]] bool row(XmlRow& row, std::vector<XmlCell>& cells) {
    this->skip_space();
    if (!eat<"<row">()) return false;
    if (eat<" r=\"">() && !(this->digits(row.number) && eat<"\"">())) return false;
    OtherAttributes other;
    if (!this->other_attributes(other)) return false;
    if (!other.hidden.empty()) row.hidden = is_true_in_xml(other.hidden);
    if (!other.outline_level.empty()) row.outline = lenient_count(other.outline_level).value_or(0);
    if (!eat<">">()) return eat<"/>">();
    while (true) {
      if (eat<"<c">()) {
        [[clang::always_inline]] cells.emplace_back();
        if (!cell(cells.back())) return false;
      } else if (eat<"</row>">()) {
        return true;
      } else if (!this->skip_space()) {
        return false;
      }
    }
  }

 private:
  using Type = XmlCell::Type;

  template <Markup Expected>
  [[gnu::always_inline]] bool eat() {
    return XmlCursor<Prefixed>::template eat<Expected>();
  }

  [[gnu::always_inline]] bool cell(XmlCell& cell) {
    if (eat<" r=\"">() && !reference(cell)) return false;
    // Most producers put the style before the type, and Apache POI after it.
    const bool styled = eat<" s=\"">();
    if (styled && !style(cell)) return false;
    if (eat<" t=\"">() && !(type(cell) && (styled || !eat<" s=\"">() || style(cell)))) return false;
    if (eat<"><v>">()) return value(cell);
    return eat<">">() ? content(cell) : eat<"/>">() || eat<" />">();
  }

  [[gnu::always_inline]] bool reference(XmlCell& cell) {
    if (!this->letters(cell.column)) return false;
    if (!this->eat_again(row_digits_)) {
      const char* first = this->position();
      if (!this->digits(row_number_) || row_number_ == 0 || !eat<"\"">()) return false;
      row_digits_ = this->repeat_since(first);
    }
    cell.row = row_number_;
    return true;
  }

  [[gnu::always_inline]] bool style(XmlCell& cell) { return this->digits(cell.style) && eat<"\"">(); }

  [[gnu::always_inline]] bool type(XmlCell& cell) {
    if (eat<"s\"">()) {
      cell.type = Type::shared_text;
    } else if (eat<"b\"">()) {
      cell.type = Type::boolean;
    } else if (eat<"str\"">() || eat<"inlineStr\"">()) {
      cell.type = Type::text;
    } else if (eat<"e\"">()) {
      cell.type = Type::error;
    } else if (eat<"d\"">()) {
      cell.type = Type::iso_date;
    } else {
      return eat<"n\"">();
    }
    return true;
  }

  [[gnu::always_inline]] bool value(XmlCell& cell) {
    cell.has_value = true;
    if (this->small_number(cell.value, cell.whole)) {
      if (cell.type == Type::shared_text) strings_.expect(cell.whole);
    } else if (!this->text(cell.value)) {
      return false;
    }
    return eat<"</v></c>">();
  }

  [[gnu::always_inline]] bool content(XmlCell& cell) {
    if (eat<"<is>">()) {
      cell.type = Type::text;
      cell.has_value = true;
      return this->text_element(cell.value) && eat<"</is></c>">();
    }
    if (eat<"<f">()) {
      cell.has_formula = true;
      if (!formula(cell)) return false;
    }
    if (eat<"<v>">()) return value(cell);
    cell.has_value = eat<"<v/>">() || eat<"<v />">();
    return eat<"</c>">();
  }

  [[gnu::always_inline]] bool formula(XmlCell& cell) {
    OtherAttributes other;
    if (!this->other_attributes(other)) return false;
    if (!other.shared_index.empty())
      cell.shared_formula = lenient_count(other.shared_index).value_or(XmlCell::kUnparsed);
    if (!eat<">">()) return eat<"/>">();
    cell.set_formula(this->raw_text());
    return eat<"</f>">();
  }

  const SharedStrings& strings_;
  Repeat row_digits_;  // With their closing quote.
  std::uint32_t row_number_ = 0;
};

// Where the last row of the text ends. A comment or CDATA could hide a false end, so those are not jumped over.
const char* after_whole_rows(std::string_view text) {
  for (std::size_t at = text.find('!'); at != std::string_view::npos; at = text.find('!', at + 1)) {
    if (at > 0 && text[at - 1] == '<') return text.data();
  }
  // A row's end may also stand in what follows the cells, as in an anchor's <row>.
  if (const void* end = memmem(text.data(), text.size(), "sheetData>", 10))
    text = {text.data(), static_cast<const char*>(end)};
  const std::string_view ending = text.starts_with("<x:") ? "</x:row>" : "</row>";
  const std::size_t last = text.rfind(ending);
  return last == std::string_view::npos ? text.data() : text.data() + last + ending.size();
}

}  // namespace

template <bool Prefixed>
const char* SheetXml::scan_rows(const char* at) {
  // Some rows are scanned before any is added, which gives their shared texts the time to arrive from memory.
  constexpr std::size_t kCellsAhead = 128;
  RowScanner<Prefixed> scanner(at, cells_.strings());
  for (bool more = true; more;) {
    scanned_rows_.clear();
    scanned_cells_.clear();
    while (scanned_cells_.size() + scanned_rows_.size() < kCellsAhead) {
      XmlRow row;
      more = scanner.row(row, scanned_cells_);
      if (!more) break;
      scanned_rows_.emplace_back(row, scanned_cells_.size());
      at = scanner.position();
    }
    std::size_t first = 0;
    for (const auto& [row, end] : scanned_rows_) {
      cells_.start_row(row);
      cells_.add(std::span(scanned_cells_).subspan(first, end - first));
      first = end;
    }
  }
  return at;
}

const char* SheetXml::scan(const char* at) {
  if (skips_rows_) at = after_whole_rows(at);
  return scan_rows<true>(scan_rows<false>(at));
}

}  // namespace sheaf
