#include "table/totals/evidence_rule.h"

namespace sheaf {
namespace {

bool is_sparse(const TotalClaim& claim) { return claim.entry.line->texts < claim.sums.fewest_texts; }

// Arithmetic alone. A payment that settles two invoices is their sum too, but it has a date and a text like theirs.
bool holds_for_named(const TotalClaim& claim) {
  const Agreement& found = claim.agreement;
  const FigureLine& line = *claim.entry.line;
  if (!claim.natural || found.independent == 0 || (!found.exact && found.independent < 2)) return false;
  if (line.texts == 0 || is_full(line, claim.sums)) {
    const double needed = claim.whole_table && line.texts == 0 ? kBeyondChance : 2 * kBeyondChance;
    return !claim.signed_sum && claim.sums.lines >= 3 && found.independent >= 2 && found.surprise >= needed;
  }
  if (claim.has_totals && !claim.wary) return found.digits >= kNotSmall;
  if (claim.signed_sum || (!found.same_signs && !claim.whole_table && found.independent < 2)) return false;
  // A first reading takes every sum, and is kept only if they are beyond chance together.
  if (!claim.wary) return true;
  return found.surprise >= (claim.whole_table && claim.sums.lines >= 3 ? kBeyondChance : kBeyondManyChances);
}

bool holds_for_sparse(const TotalClaim& claim) {
  const Agreement& found = claim.agreement;
  if (!is_sparse(claim)) return claim.wary && holds_for_named(claim);
  if (!claim.natural || (claim.signed_sum && !claim.has_totals)) return false;
  if (claim.wary && !claim.whole_table) return found.surprise >= kBeyondManyChances;
  if (claim.vouched) return true;
  if (found.independent == 0) return false;
  const bool bare = claim.entry.line->texts == 0;
  return bare && (claim.whole_table || found.exact) ? found.digits >= kNotSmall && found.surprise > 0
                                                    : found.surprise >= kUnlikely;
}

bool holds_for_hinted(const TotalClaim& claim) {
  const Agreement& found = claim.agreement;
  if (found.independent == 0) return false;
  if (claim.wary) return found.surprise >= kBeyondManyChances;
  if (is_full(*claim.entry.line, claim.sums)) return claim.natural && found.surprise >= kUnlikely;
  return (claim.natural || claim.has_totals) && found.digits >= kNotSmall;
}

bool holds_for_labelled(const TotalClaim& claim) {
  const Agreement& found = claim.agreement;
  const bool sparse = is_sparse(claim);
  if (claim.wary && !sparse) return found.surprise >= kBeyondChance + (claim.natural ? 0 : 6);
  const bool bare_word = claim.entry.label() == TotalLabel::whole;
  if (claim.sums.lines == 1) return claim.natural && (sparse || claim.vouched || (bare_word && claim.whole_table));
  if (claim.natural && !claim.signed_sum && (found.exact || bare_word || sparse)) return true;
  if (is_full(*claim.entry.line, claim.sums)) return found.surprise >= kUnlikely;
  return found.digits >= kNotSmall || (claim.vouched && (claim.has_totals || !claim.signed_sum));
}

// "Sum Wing Trading" has figures like any other line's, and among hundreds of such lines one equals some sum. Of true
// subtotals, one at least is larger than any line, and vouches for the others.
bool may_be_a_firm(const TotalClaim& claim) {
  const TotalLabel label = claim.entry.label();
  if (claim.size != Size::ordinary || is_sparse(claim) || claim.has_totals) return false;
  if (label != TotalLabel::hint && label != TotalLabel::within) return false;
  const bool is_plain_sum = claim.natural && !claim.signed_sum;
  if (is_plain_sum && claim.vouched && !is_full(*claim.entry.line, claim.sums)) return false;
  return claim.agreement.surprise < (is_plain_sum ? kBeyondChance : 2 * kBeyondChance);
}

}  // namespace

LineKind kind_of(const Entry& entry) {
  if (entry.label() >= TotalLabel::certain) return LineKind::marked;
  if (entry.label() >= TotalLabel::result) return LineKind::labelled;
  if (entry.sparse) return LineKind::sparse;
  return entry.label() == TotalLabel::hint ? LineKind::hinted : LineKind::named;
}

bool is_full(const FigureLine& line, const Sums& sums) { return line.texts >= 2 && line.texts >= sums.fewest_texts; }

bool holds(const TotalClaim& claim) {
  const Agreement& found = claim.agreement;
  const LineKind kind = kind_of(claim.entry);
  if (found.disagree > 0) return false;
  if (may_be_a_firm(claim)) return false;
  // However many lines have such a name by chance, none of them dwarfs the others and adds them up as well.
  const bool is_plain_sum = claim.natural && !claim.signed_sum && found.exact && found.independent > 0;
  if (claim.entry.label() >= TotalLabel::hint && claim.size == Size::outsized && is_plain_sum) return true;
  if (found.sums == 0) {
    const bool plain = claim.entry.label() >= TotalLabel::whole || (claim.entry.claims_total() && is_sparse(claim));
    return found.trivial > 0 && found.no_sums == 0 && claim.natural && !claim.wary &&
           (plain || (claim.vouched && kind == LineKind::labelled));
  }
  switch (kind) {
    case LineKind::named: return holds_for_named(claim);
    case LineKind::sparse:
      return holds_for_sparse(claim) || (claim.entry.label() == TotalLabel::hint && holds_for_hinted(claim));
    case LineKind::hinted: return holds_for_hinted(claim);
    case LineKind::labelled: return holds_for_labelled(claim);
    default: return claim.natural || claim.sums.lines > 1 || claim.entry.label() == TotalLabel::listed;
  }
}

}  // namespace sheaf
