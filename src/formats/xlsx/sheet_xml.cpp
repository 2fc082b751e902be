#include "formats/xlsx/sheet_xml.h"

#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "formats/containers/damage.h"

namespace sheaf {
namespace {

XmlCell::Type cell_type(std::string_view name) {
  using Type = XmlCell::Type;
  if (name.empty() || name == "n") return Type::number;
  if (name == "s") return Type::shared_text;
  if (name == "str" || name == "inlineStr") return Type::text;
  if (name == "b") return Type::boolean;
  if (name == "e") return Type::error;
  if (name == "d") return Type::iso_date;
  fail_damaged("it has a cell of the unknown type " + in_quotes(name));
}

}  // namespace

SheetXml::SheetXml(const CellContext& context, BlockSink sink, std::stop_token stop)
    : cells_(context, std::move(sink)), stop_(std::move(stop)) {}

void SheetXml::start(std::string_view name, const XmlAttributes& attributes) {
  open_.push_back(enter(name, attributes));
}

SheetXml::Element SheetXml::enter(std::string_view name, const XmlAttributes& attributes) {
  switch (open_.back()) {
    case Element::document:
      if (name != "worksheet") fail_damaged("a part that should be a worksheet is a " + in_quotes(name));
      return Element::worksheet;
    case Element::worksheet:
      if (name == "sheetData") return Element::sheet_data;
      if (name == "cols") return Element::columns;
      return name == "mergeCells" ? Element::merges : Element::other;
    case Element::sheet_data:
      if (name != "row") break;
      cells_.start_row({attributes.count("r").value_or(0), lenient_count(attributes.text("outlineLevel")).value_or(0),
                        attributes.flag("hidden")});
      return Element::row;
    case Element::row:
      if (name != "c") break;
      start_cell(attributes);
      return Element::cell;
    case Element::cell: return enter_within_cell(name, attributes);
    case Element::inline_string:
    case Element::rich: inline_string_.start(name); return Element::rich;
    case Element::merges: add_merge(attributes.text("ref")); break;
    case Element::columns: add_columns(attributes); break;
    default: break;
  }
  // To pass over it would lose its value.
  if (name == "c") fail_damaged("it has a cell outside its rows");
  return Element::other;
}

SheetXml::Element SheetXml::enter_within_cell(std::string_view name, const XmlAttributes& attributes) {
  if (name == "v") {
    cell_.has_value = true;
    value_.clear();
    return Element::value;
  }
  if (name == "is") {
    has_inline_string_ = true;
    inline_string_.clear();
    return Element::inline_string;
  }
  if (name != "f") return Element::other;
  cell_.has_formula = true;
  cell_.shared_formula = lenient_count(attributes.text("si")).value_or(XmlCell::kUnparsed);
  return Element::formula;
}

void SheetXml::end(std::string_view name) {
  if (open_.back() == Element::rich) inline_string_.end(name);
  if (open_.back() == Element::cell) end_cell();
  open_.pop_back();
}

void SheetXml::text(std::string_view piece) {
  if (open_.back() == Element::value) gather_text(value_, piece);
  if (open_.back() == Element::formula && formula_.size() < 256) formula_ += piece;
  if (open_.back() == Element::rich) inline_string_.text(piece);
}

void SheetXml::start_cell(const XmlAttributes& attributes) {
  cell_ = {.style = attributes.count("s").value_or(0), .type = cell_type(attributes.text("t"))};
  value_.clear();
  formula_.clear();
  has_inline_string_ = false;
  const std::string_view reference = attributes.text("r");
  if (reference.empty()) return;
  const auto range = reference.contains(':') ? std::nullopt : parse_range(reference);
  if (!range) fail_damaged("it has a cell at " + in_quotes(reference) + ", which is no position");
  cell_.row = range->first_row;
  cell_.column = range->first_column;
}

void SheetXml::end_cell() {
  decode_escapes(value_);
  cell_.value = value_;
  cell_.set_formula(formula_);
  if (has_inline_string_ && (cell_.type == XmlCell::Type::text || !cell_.has_value)) {
    cell_.value = inline_string_.value();
    cell_.type = XmlCell::Type::text;
    cell_.has_value = true;
  }
  cells_.add({&cell_, 1});
}

void SheetXml::add_merge(std::string_view reference) {
  const auto range = parse_range(reference);
  if (!range) return;
  budget_.spend();
  notes_.merges.push_back(*range);
}

void SheetXml::add_columns(const XmlAttributes& attributes) {
  const std::uint32_t first = lenient_count(attributes.text("min")).value_or(0);
  const std::uint32_t last = lenient_count(attributes.text("max")).value_or(first);
  if (!attributes.flag("hidden") || first == 0 || last < first) return;
  budget_.spend();
  notes_.hidden_columns.push_back({.first_column = first - 1, .last_column = last - 1});
}

bool SheetXml::wanted() {
  throw_if_cancelled(stop_);
  return cells_.wanted();
}

SheetNotes SheetXml::finish() {
  notes_.findings = cells_.finish();
  return std::move(notes_);
}

}  // namespace sheaf
