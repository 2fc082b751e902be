#include "formats/ods/sheet.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "formats/containers/damage.h"
#include "formats/ods/values.h"

namespace sheaf {
namespace {

// Positions stop here, however far empty runs go on.
constexpr std::int64_t kOdsEdge = std::int64_t{1} << 30;

std::int64_t ods_count(const XmlAttributes& attributes, std::string_view name) {
  return std::clamp<std::int64_t>(attributes.count(name).value_or(1), 1, kOdsEdge);
}

// The attribute that holds a value of this type; nothing for text.
std::string_view value_attribute(std::string_view type) {
  if (type == "float" || type == "percentage" || type == "currency") return "value";
  if (type == "date") return "date-value";
  if (type == "time") return "time-value";
  return type == "boolean" ? "boolean-value" : "";
}

bool is_hidden_line(const XmlAttributes& attributes) {
  const std::string_view visibility = attributes.text("visibility");
  return visibility == "collapse" || visibility == "filter";
}

// "Err:502", or "#N/A" in any language.
bool shows_error(std::string_view text) {
  return text.starts_with("Err:") || (text.size() > 1 && text[0] == '#' && text[1] >= 'A' && text[1] <= 'Z');
}

}  // namespace

void OdsSheetBuilder::start_sheet(std::string_view name) {
  name_ = name;
  sheet_ = {.begin = log_.size()};
  column_formats_.clear();
  row_number_ = 1;
}

LoggedSheet OdsSheetBuilder::end_sheet() {
  sheet_.end = log_.size();
  return std::move(sheet_);
}

void OdsSheetBuilder::add_columns(const XmlAttributes& attributes) {
  const std::int64_t first = column_formats_.empty() ? 0 : column_formats_.back().end;
  if (first >= limits().columns.value) return;
  const std::int64_t end = first + ods_count(attributes, "number-columns-repeated");
  column_formats_.push_back({end, styles_.cell_style(attributes.text("default-cell-style-name"))});
  if (!is_hidden_line(attributes)) return;
  budget_.spend();
  sheet_.notes.hidden_columns.push_back(
      {.first_column = static_cast<std::uint32_t>(first), .last_column = static_cast<std::uint32_t>(end - 1)});
}

void OdsSheetBuilder::start_row(const XmlAttributes& attributes, std::size_t outline) {
  row_repeats_ = ods_count(attributes, "number-rows-repeated");
  row_style_ =
      attributes.find("default-cell-style-name").transform([&](auto name) { return styles_.cell_style(name); });
  row_.clear();
  row_.hidden = is_hidden_line(attributes);
  row_.outline = static_cast<std::uint8_t>(outline);
  row_bytes_ = 0;
  column_ = 0;
}

void OdsSheetBuilder::end_row() {
  if (!row_.runs.empty()) {
    column_ = row_.runs.front().cell.column;
    count_repeated(row_bytes_, row_repeats_ - 1);
    if (row_number_ + row_repeats_ > kOdsEdge) fail_damaged("it has a value below the billionth row", {.sheet = name_});
    row_.number = static_cast<std::uint32_t>(row_number_);
    row_.repeats = static_cast<std::uint32_t>(row_repeats_);
    log_.append(row_);
  }
  row_number_ = std::min(row_number_ + row_repeats_, kOdsEdge);
}

void OdsSheetBuilder::start_cell(const XmlAttributes& attributes) {
  cell_ = {.repeats = ods_count(attributes, "number-columns-repeated"), .style = cell_style(attributes)};
  text_.clear();
  add_merges(attributes);
  read_value(attributes);
}

void OdsSheetBuilder::read_value(const XmlAttributes& attributes) {
  const std::string_view type = attributes.text("value-type");
  // The standard has no errors. Excel, LibreOffice and Gnumeric each mark them in a way of their own.
  cell_.is_error = type == "error" || attributes.find_qualified("calcext:value-type") == "error" ||
                   attributes.find_qualified("gnm:error-value");
  const std::string_view attribute = cell_.is_error ? "" : value_attribute(type);
  const std::string_view value = attribute.empty() ? attributes.text("string-value") : trim(attributes.text(attribute));
  const auto formula = type == "string" ? std::nullopt : attributes.find("formula");
  if (formula)
    cell_.sum = parse_sum(*formula, static_cast<std::uint32_t>(row_number_), static_cast<std::uint32_t>(column_));
  if (value.empty()) {
    cell_.lacks_result = formula.has_value();
    return;
  }
  if (attribute == "value") cell_.value = ods_number(value, cell_.style.format);
  if (attribute == "date-value") cell_.value = ods_date(value, cell_.style.format);
  if (attribute == "time-value") cell_.value = ods_time(value, cell_.style.format);
  if (attribute == "boolean-value") cell_.value = ods_boolean(value);
  // What is not of its type, such as a date before the year 1, is kept as it is written.
  if (!cell_.value) add_text(value);
  // OpenOffice saves a formula's error as the number 0, and only the paragraph tells.
  cell_.may_be_error = cell_.value && value == "0" && formula;
  cell_.text_is_set = !cell_.may_be_error;
}

OdsCellStyle OdsSheetBuilder::cell_style(const XmlAttributes& attributes) const {
  if (const auto style = attributes.find("style-name")) return styles_.cell_style(*style);
  if (row_style_) return *row_style_;
  const auto columns = std::ranges::upper_bound(column_formats_, column_, {}, &ColumnFormat::end);
  return columns == column_formats_.end() ? OdsCellStyle{} : columns->style;
}

void OdsSheetBuilder::add_merges(const XmlAttributes& attributes) {
  const std::int64_t rows = ods_count(attributes, "number-rows-spanned");
  const std::int64_t columns = ods_count(attributes, "number-columns-spanned");
  if (rows == 1 && columns == 1) return;
  const auto narrow = [](std::int64_t position) { return static_cast<std::uint32_t>(position); };
  for (std::int64_t row = row_number_; row < row_number_ + row_repeats_; ++row) {
    budget_.spend();
    sheet_.notes.merges.push_back(
        {narrow(row), narrow(row + rows - 1), narrow(column_), narrow(column_ + columns - 1)});
  }
}

void OdsSheetBuilder::start_paragraph() {
  if (std::exchange(cell_.has_paragraph, true)) add_text("\n");
}

void OdsSheetBuilder::add_text(std::string_view piece) {
  if (cell_.text_is_set) return;
  if (std::ssize(text_) + std::ssize(piece) > limits().cell_bytes.value) {
    limits().cell_bytes.refuse("the size of a cell", place());
  }
  text_ += piece;
}

void OdsSheetBuilder::add_spaces(std::uint32_t count) {
  if (cell_.text_is_set) return;
  count_repeated(1, count);
  add_text(std::string(std::min<std::int64_t>(count, limits().cell_bytes.value + 1), ' '));
}

void OdsSheetBuilder::end_cell() {
  if (cell_.is_error || (cell_.may_be_error && shows_error(text_))) {
    if (text_.empty()) text_ = "#UNKNOWN!";
    add_run(Cell::of_text(text_, CellKind::error));
  } else if (cell_.value) {
    text_ = cell_.value->text_bytes() > 0 ? cell_.value->text() : "";
    add_run(*cell_.value);
  } else if (!text_.empty()) {
    add_run(Cell::of_text(text_));
  } else if (cell_.lacks_result && !cell_.has_paragraph) {  // An empty paragraph is the result "".
    add_run(Cell::of_integer(0, CellKind::uncached));
  }
  column_ = std::min(column_ + cell_.repeats, kOdsEdge);
}

void OdsSheetBuilder::add_run(Cell cell) {
  const Limits& most = limits();
  if (column_ + cell_.repeats > most.columns.value) most.columns.refuse("the number of columns", place());
  const std::int64_t bytes = std::ssize(text_) + static_cast<std::int64_t>(sizeof cell);
  count_repeated(bytes, cell_.repeats - 1);
  if (std::ssize(row_.text) + std::ssize(text_) > most.row_bytes.value)
    most.row_bytes.refuse("the size of a row", place());
  row_bytes_ += bytes * cell_.repeats;
  const auto column = static_cast<std::uint32_t>(column_);
  cell.set_look(cell_.style.look);
  row_.add(column, cell, cell_.repeats);
  if (const auto sum = cell_.sum ? cell_.sum->at(static_cast<std::uint32_t>(row_number_), column) : std::nullopt)
    row_.sums.push_back(*sum);
}

void OdsSheetBuilder::count_repeated(std::int64_t bytes, std::int64_t times) {
  if (times == 0) return;
  const Limit& most = limits().repeated_bytes;
  if (bytes > (most.value - repeated_bytes_) / times) {
    most.refuse("the size of the workbook's repeated cells", place());
  }
  repeated_bytes_ += bytes * times;
}

Place OdsSheetBuilder::place() const {
  return {.sheet = name_,
          .cell = cell_name(static_cast<std::uint32_t>(row_number_), static_cast<std::uint32_t>(column_))};
}

}  // namespace sheaf
