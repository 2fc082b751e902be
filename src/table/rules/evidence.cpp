#include "table/rules/evidence.h"

#include <algorithm>

#include "base/text.h"
#include "cells/currency.h"
#include "table/value_text.h"

namespace sheaf {
namespace {

// A file can invent error texts without end; the kinds beyond these are counted together.
constexpr std::size_t kErrorKinds = 16;

Tally& error_tally(std::map<std::string, Tally>& errors, const std::string& kind) {
  return errors[errors.size() < kErrorKinds || errors.contains(kind) ? kind : "other errors"];
}

// The code of a sign that only one currency has.
std::string_view currency_code(std::uint8_t currency) {
  constexpr std::string_view kCodes[][2] = {
      {"€", "EUR"}, {"£", "GBP"},    {"US$", "USD"}, {"R$", "BRL"}, {"zł", "PLN"}, {"Kč", "CZK"}, {"₹", "INR"},
      {"₽", "RUB"}, {"руб.", "RUB"}, {"Fr.", "CHF"}, {"kr.", "kr"}, {"Rs.", "Rs"}, {"￥", "¥"}};
  const std::string_view sign = currency_sign(currency);
  for (const auto& [own, code] : kCodes) {
    if (own == sign) return code;
  }
  return sign;
}

}  // namespace

void Tally::add_example(std::uint32_t row, const Cell& cell) {
  const std::string text = marked_text(cell);
  examples.push_back({row, in_quotes(text), is_placeholder(text)});
}

void Tally::add(const Tally& other) {
  count += other.count;
  for (const Example& example : other.examples) {
    const auto place = std::ranges::upper_bound(examples, example.row, {}, &Example::row);
    if (place - examples.begin() >= kExamples) break;
    examples.insert(place, example);
    if (std::ssize(examples) > kExamples) examples.pop_back();
  }
}

std::string Tally::first_cell(const LayoutColumn& column) const { return column.cell(examples.at(0).row); }

std::string Tally::describe(const LayoutColumn& column) const {
  std::vector<std::string> cells;
  cells.reserve(examples.size());
  for (const Example& example : examples) cells.push_back(column.cell(example.row) + " " + example.quoted);
  return list_some(cells, kExamples, count);
}

void Evidence::note_kind(Value value, std::uint32_t row, const Cell& cell) {
  if (value.month_name != 0) return note_month_name(value.month_name);
  if (value.currency == 0) return error_tally(errors, in_quotes(trim(cell.text()))).note(row, cell);
  // Nearly every column has one currency, which spares the look-up.
  const bool is_first = !currencies.empty() && currencies.begin()->first == value.currency;
  (is_first ? currencies.begin()->second : currencies[value.currency]).note(row, cell);
}

void Evidence::note_month_name(std::uint16_t id) {
  if (!std::ranges::contains(month_names, id)) month_names.push_back(id);
}

void Evidence::add(const Evidence& other) {
  typed_cells += other.typed_cells;
  for (std::size_t index = 0; index < kShapes; ++index) shapes[index].add(other.shapes[index]);
  for (std::size_t index = 0; index < kTraits; ++index) traits[index].add(other.traits[index]);
  for (const auto& [kind, tally] : other.errors) error_tally(errors, kind).add(tally);
  for (const auto& [currency, tally] : other.currencies) currencies[currency].add(tally);
  plain_zeros += other.plain_zeros;
  for (const std::uint16_t id : other.month_names) note_month_name(id);
  signs.add(other.signs);
}

bool Evidence::has_several_currencies() const {
  return std::ranges::any_of(currencies, [&](const auto& currency) {
    return currency_code(currency.first) != currency_code(currencies.begin()->first);
  });
}

bool Evidence::has_unsettled_marks() const {
  const std::int64_t debits = of(Trait::debit).count;
  const std::int64_t credits = of(Trait::credit).count;
  if (debits + credits == 0) return false;
  // A ledger's column of debits may show Dr in every cell, and its stored numbers are right without it.
  return typed_cells < values() || std::max(debits, credits) < values() - plain_zeros;
}

Languages Evidence::languages(Languages among) const {
  for (const std::uint16_t id : month_names) among &= month_name(id).languages;
  return among;
}

std::int64_t Evidence::count(Family family) const {
  std::int64_t found = 0;
  for (std::size_t index = 0; index < kShapes; ++index) {
    if (family_of(static_cast<Shape>(index)) == family) found += shapes[index].count;
  }
  return found;
}

std::int64_t Evidence::values() const {
  std::int64_t cells = 0;
  for (const Tally& tally : shapes) cells += tally.count;
  return cells - count(Family::none);
}

Tally Evidence::values_outside(Family family) const {
  Tally outside;
  for (std::size_t index = 0; index < kShapes; ++index) {
    const Family own = family_of(static_cast<Shape>(index));
    if (own != family && own != Family::none) outside.add(shapes[index]);
  }
  return outside;
}

}  // namespace sheaf
