#include "table/rules/column_plan.h"

#include <algorithm>

namespace sheaf {
namespace {

// What cells that can be read only one way say of a convention that is one of two.
struct Proof {
  bool first = false;
  bool second = false;

  bool conflicts() const { return first && second; }
  bool empty() const { return !first && !second; }
  template <class Convention>
  Convention choose(Convention if_first, Convention if_second) const {
    if (first == second) return Convention();
    return first ? if_first : if_second;
  }
};

struct Proofs {
  Proof separator;
  Proof order;
};

Proofs own_proofs(const Evidence& evidence) {
  const auto seen = [&](Trait trait) { return evidence.of(trait).count > 0; };
  return {{seen(Trait::proves_point), seen(Trait::proves_comma)}, {seen(Trait::proves_dmy), seen(Trait::proves_mdy)}};
}

// A "1,5" in a column of remarks says nothing of how the file writes its numbers.
Proofs file_proofs(const std::vector<Evidence>& columns) {
  Proofs all;
  const auto unite = [](Proof& into, Proof more) { into = {into.first || more.first, into.second || more.second}; };
  for (const Evidence& evidence : columns) {
    if (2 * evidence.count(Family::number) > evidence.values()) unite(all.separator, own_proofs(evidence).separator);
    if (2 * evidence.count(Family::date) > evidence.values()) unite(all.order, own_proofs(evidence).order);
  }
  return all;
}

Conventions prove_conventions(const Evidence& evidence, const Proofs& file, const SheetRules& rules) {
  const Proofs own = own_proofs(evidence);
  Conventions found{rules.settings.decimal_separator, rules.settings.date_order};
  if (found.decimal_separator == 0) {
    const Proof proof = own.separator.empty() ? file.separator : own.separator;
    const bool point_by_default = proof.empty() && rules.delimiter == "," && !evidence.of(Shape::comma_or_group);
    found.decimal_separator = point_by_default ? '.' : proof.choose('.', ',');
  }
  if (found.date_order == DateOrder::unknown) {
    found.date_order = (own.order.empty() ? file.order : own.order).choose(DateOrder::dmy, DateOrder::mdy);
  }
  return found;
}

void plan_numbers(const Evidence& evidence, bool csv, ColumnPlan& plan) {
  const char separator = plan.conventions.decimal_separator;
  const bool decimals = evidence.of(Shape::real) || evidence.of(Trait::percent) ||
                        evidence.of(separator == '.' ? Shape::point_or_group : Shape::comma_or_group);
  if (own_proofs(evidence).separator.conflicts()) {
    plan.trouble = Trouble::both_separators;
  } else if (evidence.currencies.size() > 1) {
    plan.trouble = Trouble::several_currencies;
  } else if (evidence.has_ambiguous_numbers() && separator == 0) {
    plan.trouble = Trouble::ambiguous_numbers;
  } else if (decimals && evidence.of(Trait::beyond_float)) {
    plan.trouble = Trouble::too_precise;
  } else {
    plan.type = {decimals ? TypeId::float64 : TypeId::int64};
    plan.digits = csv && !decimals && !evidence.of(Trait::dressed) && !evidence.has_ambiguous_numbers();
  }
}

void plan_dates(const Evidence& evidence, ColumnPlan& plan) {
  if (own_proofs(evidence).order.conflicts()) {
    plan.trouble = Trouble::both_orders;
  } else if (evidence.has_ambiguous_dates() && plan.conventions.date_order == DateOrder::unknown) {
    plan.trouble = Trouble::ambiguous_dates;
  } else {
    const bool timed = evidence.of(Shape::timestamp) || evidence.of(Shape::unordered_timestamp);
    plan.type = {timed ? TypeId::timestamp : TypeId::date};
  }
}

// Amounts among "-" or "NA" are a column of amounts, however few they are.
bool words_are_placeholders(const Evidence& evidence) {
  const Tally& words = evidence.of(Shape::word);
  return words && std::ranges::all_of(words.examples, &Example::placeholder);
}

void plan_text(const Evidence& evidence, bool csv, ColumnPlan& plan) {
  const std::int64_t values = evidence.values();
  const std::int64_t words = evidence.of(Shape::word).count;
  const std::int64_t codes = evidence.of(Shape::code).count;
  const std::int64_t integers = evidence.of(Shape::integer).count;
  const std::int64_t typed = values - evidence.count(Family::text);
  if (csv && codes > 0 && words + codes + integers == values && (words == 0 || 4 * integers < 3 * values)) {
    plan.digits = true;
  } else if (evidence.of(Shape::overlong) && words + codes == 0) {
    plan.trouble = Trouble::too_precise;
  } else if (2 * evidence.of(Shape::short_year).count > words + codes) {
    plan.trouble = Trouble::short_years;
  } else if (typed > 0 && (!csv || words == 0 || 4 * typed >= values || words_are_placeholders(evidence))) {
    // In CSV, a few remarks or article numbers that happen to read as numbers make no mixture: all stay as written.
    plan.trouble = Trouble::mixture;
  }
}

void infer_type(const Evidence& evidence, bool csv, ColumnPlan& plan) {
  const std::int64_t values = evidence.values();
  if (values == 0) return;
  plan.type = {TypeId::text};
  const auto all = [&](Family family) { return evidence.count(family) == values; };
  if (!csv && evidence.typed_cells == 0) {
    if (all(Family::number) || all(Family::date)) plan.trouble = Trouble::stored_as_text;
  } else if (all(Family::number)) {
    plan_numbers(evidence, csv, plan);
  } else if (all(Family::date)) {
    plan_dates(evidence, plan);
  } else if (all(Family::utc_timestamp)) {
    plan.type = {TypeId::utc_timestamp};
  } else if (all(Family::time)) {
    plan.type = {evidence.of(Shape::duration) ? TypeId::duration : TypeId::time};
  } else if (all(Family::boolean)) {
    plan.type = {TypeId::boolean};
  } else {
    plan_text(evidence, csv, plan);
  }
}

ColumnType declared_type(ColumnType declared, const Evidence& evidence) {
  const bool all_have_offsets = evidence.of(Shape::utc_timestamp) && evidence.count(Family::date) == 0;
  return declared.id == TypeId::timestamp && all_have_offsets ? ColumnType{TypeId::utc_timestamp} : declared;
}

bool plan_agrees(const ColumnPlan& trusted, const ColumnPlan& proved, const Evidence& evidence) {
  if (trusted.type != proved.type || trusted.digits != proved.digits || trusted.fits_float != proved.fits_float) {
    return false;
  }
  if (trusted.type.id == TypeId::text) return true;
  // Codes and overlong numbers prove nothing, yet a declared type reads them under the separator.
  const bool by_separator = evidence.has_ambiguous_numbers() || evidence.count(Family::text) > 0;
  return (!by_separator || trusted.conventions.decimal_separator == proved.conventions.decimal_separator) &&
         (!evidence.has_ambiguous_dates() || trusted.conventions.date_order == proved.conventions.date_order);
}

}  // namespace

Plans plan_columns(const Layout& layout, const std::vector<Evidence>& evidence, const SheetRules& rules) {
  const Proofs file = file_proofs(evidence);
  Plans plans(layout.columns.size());
  for (std::size_t index = 0; index < plans.size(); ++index) {
    ColumnPlan& plan = plans[index];
    plan.conventions = prove_conventions(evidence[index], file, rules);
    if (const auto& declared = layout.columns[index].declared) {
      plan.type = declared_type(*declared, evidence[index]);
    } else {
      infer_type(evidence[index], rules.untyped, plan);
    }
    plan.fits_float = plan.type.id != TypeId::int64 || !evidence[index].of(Trait::beyond_float);
  }
  return plans;
}

bool plans_agree(const Plans& trusted, const Plans& proved, const std::vector<Evidence>& evidence) {
  for (std::size_t index = 0; index < trusted.size(); ++index) {
    if (!plan_agrees(trusted[index], proved[index], evidence[index])) return false;
  }
  return true;
}

Family usual_family(const Evidence& evidence) {
  Family most = Family::number;
  for (const Family family : {Family::date, Family::utc_timestamp, Family::time, Family::boolean}) {
    if (evidence.count(family) > evidence.count(most)) most = family;
  }
  return 4 * evidence.count(most) >= evidence.values() || words_are_placeholders(evidence) ? most : Family::text;
}

}  // namespace sheaf
