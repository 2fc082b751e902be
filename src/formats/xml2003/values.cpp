#include "formats/xml2003/values.h"

#include "base/iso_time.h"
#include "base/text.h"
#include "formats/containers/sum_formulas.h"

namespace sheaf {
namespace {

using Shows = NumberFormat::Shows;

// A time of day is written on the last day of 1899, and a duration as that long after its start.
Cell xml2003_instant(Micros instant, NumberFormat format, Epoch epoch) {
  const Micros day_zero =
      days_from_civil(epoch == Epoch::excel_1904 ? CivilDate{1904, 1, 1} : CivilDate{1899, 12, 31}) * kDay;
  const bool after_false_leap_day = epoch == Epoch::excel_1900 && instant >= days_from_civil({1900, 3, 1}) * kDay;
  const double serial = static_cast<double>(instant - day_zero) / kDay + (after_false_leap_day ? 1 : 0);
  if (format.shows == Shows::time || format.shows == Shows::duration) return temporal_cell(serial, format.shows, epoch);
  if (serial >= 0 && serial < 1) return temporal_cell(serial, Shows::time, epoch);
  const bool timed = format.shows == Shows::datetime || instant % kDay != 0;
  return Cell::of_integer(instant, timed ? CellKind::datetime : CellKind::date);
}

}  // namespace

NumberFormat xml2003_format(std::string_view format) {
  if (format == "General Date") return {Shows::datetime};
  if (format.ends_with(" Date")) return {Shows::date};
  if (format.ends_with(" Time")) return {Shows::time};
  if (format == "Percent") return parse_number_format("0.00%");
  if (format == "Euro Currency") return parse_number_format("0.00 €");
  if (format == "Fixed" || format == "Standard" || format == "Currency") return parse_number_format("0.00");
  const bool named = format == "General Number" || format == "Scientific" || format == "Yes/No" ||
                     format == "True/False" || format == "On/Off";
  return named ? NumberFormat{} : parse_number_format(format);
}

Cell xml2003_cell(std::string_view type, std::string_view text, NumberFormat format, Epoch epoch) {
  if (type == "String") return Cell::of_text(text);
  text = trim(text);
  if (type == "Number") {
    if (const auto number = parse_finite(text)) return number_cell(*number, format, epoch);
  } else if (type == "DateTime") {
    const auto time = parse_iso_time(text);
    if (time && (time->shape == IsoTime::Shape::date || time->shape == IsoTime::Shape::timestamp))
      return xml2003_instant(time->value, format, epoch);
  } else if (type == "Boolean" && (text == "0" || text == "1")) {
    return Cell::of_boolean(text == "1");
  }
  return Cell::of_text(text, type == "Error" ? CellKind::error : CellKind::text);
}

std::optional<Xml2003Address> xml2003_address(std::string_view formula) {
  const std::size_t mark = formula.rfind('!');
  if (!formula.starts_with('=') || mark == std::string_view::npos) return std::nullopt;
  // With several ranges, all but the last end up in this name, which then matches no sheet.
  const std::string sheet = unquoted_sheet(formula.substr(1, mark - 1));
  // The reader of sums knows the R1C1 form.
  const auto pattern = parse_sum("SUM(" + std::string(formula.substr(mark + 1)) + ")", 1, 0);
  const auto sum = pattern && !pattern->top.relative ? pattern->at(1, 0) : std::nullopt;
  return sum ? std::optional(Xml2003Address{sheet, sum->over}) : std::nullopt;
}

}  // namespace sheaf
