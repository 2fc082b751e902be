#include "table/rules/name_hint.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"

namespace sheaf {
namespace {

// Each list is in folded case, with a space on both sides of each word.
constexpr std::string_view kQuantityWords =
    " amount amt price cost total subtotal sum balance value qty quantity rate fee tax vat net gross pay paid salary"
    " wage debit credit sale revenue income expense profit loss margin discount budget actual forecast spend charge"
    " tip fare rent weight mass length width height depth size area volume distance speed temp temperature score grade"
    " rating ratio percent pct share avg average mean min max per reading result dose hour lat latitude lon lng"
    " longitude fx open close high low bid ask kg g km m cm mm l ml eur usd gbp chf ytd"
    " jan feb mar apr may jun jul aug sep oct nov dec"
    " betrag preis kosten summe saldo wert menge netto brutto umsatz soll haben gewicht länge breite höhe kurs stunden"
    " importo prezzo costo totale valore quantità peso spesa iva imponibile ore"
    " montant prix coût solde valeur quantité poids taux ht ttc"
    " importe monto precio coste valor cantidad preço quantidade montante"
    " bedrag prijs waarde aantal kwota cena wartość ilość belopp pris beløb beløp částka tutar fiyat"
    " сумма цена стоимость количество 金额 金額 价格 単価 单价 数量 금액 ";
// German and Dutch join words: "Rechnungsbetrag".
constexpr std::string_view kQuantityEndings[] = {"betrag", "preis", "kosten", "summe", "wert", "bedrag", "prijs"};

// At either end of a name: "Account no.", "Code article".
constexpr std::string_view kCodeWords =
    " code id nr version ver release sku icd wbs zip postcode codice código codigo versione versión versão kod код"
    " версия ";
constexpr std::string_view kLastCodeWords = " no num number ref ids codes ";
constexpr std::string_view kCodeEndings[] = {"nummer", "code", "version", "编码", "コード", "番号"};
// As the whole name.
constexpr std::string_view kMaybeCodeNames =
    " account acct gl section chapter clause paragraph article item step task build revision rev part model ref"
    " reference number no pos position period month date outline diagnosis choice choices options answers tags"
    " konto sachkonto kapitel abschnitt artikel periode monat datum conto capitolo articolo periodo mese data"
    " compte chapitre période mois cuenta capítulo período mes fecha conta rekening maand счет счёт ";

constexpr std::string_view kHourWords = " hour hrs hr h hh overtime stunden std ore heures horas uren godziny ";
constexpr std::string_view kMinuteWords = " minutes mins ss pace lap minuten minuti minutos ";

// Parted at punctuation, before a capital that follows a small letter, and around digits.
std::vector<std::string> name_words(std::string_view name) {
  std::string spaced;
  char before = ' ';
  for (const char c : name) {
    const bool capital = c >= 'A' && c <= 'Z';
    if ((capital && before >= 'a' && before <= 'z') || is_digit(c) != is_digit(before)) spaced += ' ';
    spaced += capital || (c >= 'a' && c <= 'z') || is_digit(c) || static_cast<unsigned char>(c) >= 0x80 ? c : ' ';
    before = c;
  }
  std::vector<std::string> words = split(fold_case(spaced), ' ');
  std::erase(words, "");
  return words;
}

bool is_listed_or_plural(std::string_view list, const std::string& word) {
  return lists_word(list, word) ||
         (word.size() > 3 && word.ends_with('s') && lists_word(list, word.substr(0, word.size() - 1)));
}

template <class Endings>
bool ends_with_any(const std::string& word, const Endings& endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) { return word.ends_with(ending); });
}

}  // namespace

NameHint name_hint(std::string_view name) {
  constexpr std::size_t kLongestName = 200;
  std::vector<std::string> words = name_words(name.size() <= kLongestName ? name : "");
  // A figure in a name is a year, a quarter or the like, which heads amounts; but not in "ICD-9" or "column_3".
  const bool has_figure = std::erase_if(words, [](const std::string& word) { return is_digit(word[0]); }) > 0;
  if (words.empty()) return {.quantity = has_figure};
  const auto any = [&](std::string_view list) {
    return std::ranges::any_of(words, [&](const std::string& word) { return is_listed_or_plural(list, word); });
  };
  NameHint hint{.hours = any(kHourWords), .minutes = any(kMinuteWords)};
  const std::string& last = words.back();
  // The last word says what a name is: a "tax code" is a code, and a "code value" a quantity.
  hint.code = lists_word(kCodeWords, last) || ends_with_any(last, kCodeEndings) ||
              (words.size() > 1 && lists_word(kLastCodeWords, last));
  if (hint.code) return hint;
  hint.quantity = any(kQuantityWords) || ends_with_any(last, kQuantityEndings) || name.contains('%') ||
                  name.contains('$') || name.contains("€") || name.contains("£") || (has_figure && last != "column");
  hint.code = !hint.quantity && lists_word(kCodeWords, words.front());
  hint.maybe_code = !hint.quantity && words.size() == 1 && lists_word(kMaybeCodeNames, last);
  return hint;
}

}  // namespace sheaf
