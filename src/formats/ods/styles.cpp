#include "formats/ods/styles.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"

namespace sheaf {
namespace {

// A level of indent is 10 points wide.
std::uint8_t indent_of(std::string_view margin) {
  double length = 0;
  std::from_chars(margin.begin(), margin.end(), length);
  const double points = margin.ends_with("cm")   ? 28.35
                        : margin.ends_with("mm") ? 2.835
                        : margin.ends_with("in") ? 72
                                                 : 1;
  return length > 0 ? static_cast<std::uint8_t>(std::clamp(std::round(length * points / 10), 1.0, 15.0)) : 0;
}

}  // namespace

void OdsStyles::add(std::string_view element, const XmlAttributes& attributes) {
  if (element == "style" || element.ends_with("-style")) {
    open_cell_style_ = nullptr;
    open_data_style_ = nullptr;
    open_table_style_ = nullptr;
    element == "style" ? add_style(attributes) : start_data_style(element, attributes);
  } else if (element == "table-properties" && open_table_style_ != nullptr) {
    *open_table_style_ = attributes.text("display") == "false";
  } else if (open_cell_style_ != nullptr) {
    if (const auto weight = attributes.find("font-weight"))
      open_cell_style_->bold = weight == "bold" || lenient_count(*weight).value_or(0) >= 600;
    if (const auto margin = attributes.find("margin-left")) open_cell_style_->indent = indent_of(*margin);
  } else if (open_data_style_ != nullptr) {
    add_to_data_style(element, attributes);
  }
}

void OdsStyles::add_to_data_style(std::string_view element, const XmlAttributes& attributes) {
  using Shows = NumberFormat::Shows;
  Shown& shown = open_data_style_->shown;
  if (element == "hours" && open_data_style_->shows == Shows::date) open_data_style_->shows = Shows::datetime;
  // The style is then for some numbers only, such as the negative ones, whose sign already tells the side.
  if (element == "map") shown.side = Shown::Side::none;
  if (element != "number") return;
  const std::uint32_t digits = attributes.count("min-integer-digits").value_or(0);
  const auto decimals = attributes.count("decimal-places");
  const bool plain = decimals.value_or(0) == 0 && !attributes.flag("grouping") && !open_style_is_percent_;
  if (plain && digits > 1) shown.padding = std::min(digits, Shown::kMostPadding);
  if (!decimals) return;
  const double factor = std::max(lenient_count(attributes.text("display-factor")).value_or(1), 1U);
  shown.set_decimals(static_cast<int>(std::min(*decimals, 30U)) + (open_style_is_percent_ ? 2 : 0) -
                     static_cast<int>(std::log10(factor)));
}

// A currency's sign, or a word such as Dr.
void OdsStyles::add_text(std::string_view piece) {
  if (open_data_style_ == nullptr || open_data_style_->shows != NumberFormat::Shows::number) return;
  const Shown marks = parse_number_format("0\"" + std::string(piece) + '"').shown;
  if (marks.currency != 0) open_data_style_->shown.currency = marks.currency;
  if (marks.side != Shown::Side::none) open_data_style_->shown.side = marks.side;
}

void OdsStyles::add_style(const XmlAttributes& attributes) {
  const std::string name(attributes.text("name"));
  if (attributes.text("family") == "table") {
    budget_.spend(name.size());
    open_table_style_ = &(hidden_[name] = false);
  } else if (attributes.text("family") == "table-cell") {
    CellStyle style{std::string(attributes.text("data-style-name")), std::string(attributes.text("parent-style-name"))};
    budget_.spend(sizeof style + name.size() + style.data_style.size() + style.parent.size());
    open_cell_style_ = &(cell_styles_[name] = std::move(style));
  }
}

void OdsStyles::start_data_style(std::string_view element, const XmlAttributes& attributes) {
  using Shows = NumberFormat::Shows;
  Shows shows = Shows::number;
  open_style_is_percent_ = element == "percentage-style";
  if (element == "date-style") {
    shows = Shows::date;
  } else if (element == "time-style") {
    shows = attributes.text("truncate-on-overflow") == "false" ? Shows::duration : Shows::time;
  } else if (element != "number-style" && element != "currency-style" && !open_style_is_percent_) {
    return;
  }
  const std::string name(attributes.text("name"));
  budget_.spend(name.size());
  open_data_style_ = &(data_styles_[name] = {shows});
}

OdsCellStyle OdsStyles::cell_style(std::string_view name) const {
  const auto style = cell_styles_.find(name);
  if (style == cell_styles_.end()) return {};
  if (!style->second.resolved) style->second.resolved = resolve(style->second);
  return *style->second.resolved;
}

OdsCellStyle OdsStyles::resolve(const CellStyle& own) const {
  constexpr int kMostAncestors = 16;  // Parents may form a circle.
  CellStyle whole = own;
  for (int step = 1; step < kMostAncestors; ++step) {
    const auto found = cell_styles_.find(whole.parent);
    if (found == cell_styles_.end()) break;
    const CellStyle& parent = found->second;
    if (whole.data_style.empty()) whole.data_style = parent.data_style;
    if (!whole.bold) whole.bold = parent.bold;
    if (!whole.indent) whole.indent = parent.indent;
    whole.parent = parent.parent;
  }
  const auto format = data_styles_.find(whole.data_style);
  return {format == data_styles_.end() ? NumberFormat{} : format->second,
          {whole.indent.value_or(0), whole.bold.value_or(false)}};
}

bool OdsStyles::hides(std::string_view table_style) const {
  const auto style = hidden_.find(table_style);
  return style != hidden_.end() && style->second;
}

}  // namespace sheaf
