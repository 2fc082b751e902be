#include "table/rules/total_label.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstring>
#include <string>
#include <vector>

#include "base/text.h"
#include "table/rules/value.h"

namespace sheaf {
namespace {

// Where in a text a phrase counts.
enum class Stands : std::uint8_t { alone, first, first_or_last };

struct Phrases {
  TotalLabel alone;
  TotalLabel among_words;
  Stands stands;
  std::string_view list;
};

// A capital that does not differ from its small letter in the usual bits, such as Ł, is listed too.
constexpr Phrases kPhrases[] = {
    {TotalLabel::certain, TotalLabel::within, Stands::first_or_last,
     "subtotal|subtotals|sub-total|sub total|subtotale|subtotaal|subtotales|sous-total|sous total|zwischensumme|"
     "zwischentotal|teilergebnis|grand total|gesamtsumme|gesamtergebnis|endsumme|totale complessivo|totale generale|"
     "total général|total general|total geral|eindtotaal|totalsumma|delsumma|välisumma|mezisoučet|suma końcowa|"
     "suma częściowa|végösszeg|részösszeg|genel toplam|ara toplam|общий итог|промежуточный итог|подытог|"
     "γενικό σύνολο|小计|小計|总计|總計|総計|合计|合計|총계|소계|합계|총합계|รวมทั้งสิ้น|tổng cộng"},
    {TotalLabel::whole, TotalLabel::within, Stands::first_or_last,
     "total|totals|totale|totali|totaal|totalen|totales|totaux|totais|totalt|tot|sum|summe|summen|somma|somme|suma|"
     "soma|summa|gesamt|insgesamt|gesamtbetrag|i alt|yhteensä|razem|ogółem|łącznie|Łącznie|celkem|celkom|spolu|součet|"
     "összesen|ukupno|skupaj|kokku|kopā|iš viso|IŠ VISO|toplam|jumlah|итого|итог|всего|всього|разом|усього|общо|укупно|"
     "σύνολο|ΣΥΝΟΛΟ|المجموع|الإجمالي|الاجمالي|إجمالي|مجموع|جمع کل|סה\"כ|סה״כ|סך הכל|कुल|योग|মোট|รวม|tổng|TỔNG|"
     "总和|总额|共计"},
    {TotalLabel::whole, TotalLabel::none, Stands::alone, "計|계"},
    {TotalLabel::result, TotalLabel::result, Stands::first,
     "gross profit|gross margin|gross loss|operating profit|operating income|operating result|operating loss|ebitda|"
     "ebit|ebita|ebt|net profit|net income|net loss|net result|net earnings|profit before|profit after|profit for the|"
     "income before|earnings before|contribution margin|rohertrag|rohergebnis|betriebsergebnis|jahresüberschuss|"
     "deckungsbeitrag|marge brute|résultat net|résultat d'exploitation|margine lordo|margine operativo|utile netto|"
     "utile lordo|risultato operativo|margen bruto|beneficio bruto|beneficio neto|utilidad bruta|utilidad neta|"
     "lucro bruto|lucro líquido|brutowinst|nettowinst|валовая прибыль|чистая "
     "прибыль|毛利|净利润|营业利润|営業利益|売上総利益"},
    {TotalLabel::hint, TotalLabel::hint, Stands::first_or_last,
     "ergebnis|result|résultat|risultato|resultado|resultaat|overall|combined"},
    {TotalLabel::hint, TotalLabel::hint, Stands::first,
     "all|alle|tous|toutes|ensemble|tutti|tutte|todos|todas|net|netto|closing|ending|profit|amount due|balance due|"
     "cash flow|cash from"},
    {TotalLabel::average, TotalLabel::none, Stands::alone,
     "average|avg|mean|durchschnitt|mittelwert|moyenne|media|média|promedio|gemiddelde|średnia|среднее|平均|平均值|"
     "평균"},
    {TotalLabel::opening, TotalLabel::opening, Stands::first,
     "opening|beginning|brought forward|balance brought|balance b/f|previous balance|anfangsbestand|anfangssaldo|"
     "saldovortrag|solde initial|saldo iniziale|saldo inicial|beginsaldo"},
};

// "Total Fuels SA" is a firm.
constexpr std::string_view kLegalForms[] = {"sa", "s.a",  "ltd",  "limited", "inc", "llc", "plc", "gmbh",  "ag",
                                            "bv", "b.v",  "nv",   "n.v",     "spa", "srl", "sas", "s.p.a", "s.r.l",
                                            "se", "corp", "sarl", "ltda",    "pty", "llp", "oy",  "a/s"};

constexpr std::string_view kDecoration = " *:.=-_>()[]";

constexpr std::string_view kAfterPhrase = " :.,(/";
constexpr std::string_view kBeforePhrase = " (-";

constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

// Chinese, Japanese and Thai put no space between words.
bool needs_no_space(std::string_view phrase) {
  const auto lead = static_cast<unsigned char>(phrase[0]);
  return phrase.size() >= 6 && lead >= 0xE3 && lead <= 0xE9;
}

// Every word of a table is asked about, and nearly all are turned away by their first and last letters.
class LabelIndex {
 public:
  LabelIndex() {
    for (const Phrases& phrases : kPhrases) {
      for (const std::string& phrase : split(phrases.list, '|')) {
        const Phrase entry{fold_case(phrase), &phrases};
        starts_[start_filter(phrase)] = true;
        for (const char after : kAfterPhrase) starts_[start_filter(phrase + after)] = true;
        by_start_[start_key(entry.folded) % kBuckets].push_back(entry);
        if (phrases.stands != Stands::first_or_last) continue;
        for (const char before : kBeforePhrase) ends_[end_filter(before + phrase)] = true;
        by_end_[end_key(entry.folded) % kBuckets].push_back(entry);
      }
    }
    for (const char mark : kDecoration) decoration_[static_cast<unsigned char>(mark)] = true;
    // The first and last bytes of a no-break space, an ideographic space and a full-width colon.
    for (const unsigned char byte : {0xC2, 0xA0, 0x9A}) decoration_[byte] = true;
  }

  TotalLabel find(std::string_view text) const {
    if (text.size() < 3 || text.size() > 120) return TotalLabel::none;
    if (decoration_[static_cast<unsigned char>(text.front())] || decoration_[static_cast<unsigned char>(text.back())]) {
      text = undecorated(text);
      if (text.size() < 3) return TotalLabel::none;
    }
    if (!starts_[start_filter(text)] && (text.size() < 4 || !ends_[end_filter(text)])) [[likely]] {
      return TotalLabel::none;
    }
    return look_up(std::ranges::all_of(text, is_ascii) ? ascii_lower(text) : fold_case(text));
  }

 private:
  struct Phrase {
    std::string folded;
    const Phrases* phrases;
  };

  static constexpr std::size_t kKeys = 1 << 16;
  static constexpr std::size_t kBuckets = 251;

  static std::size_t key_of_letters(const char* three) { return three_letters(three) * 0x9E3779B1U >> 16; }
  // In Cyrillic and Greek, a capital shares the low half of its second byte with its small letter.
  static std::size_t key_of_six_bytes(const char* six) {
    return (six[1] & 15) | (six[3] & 15) << 4 | (six[5] & 15) << 8 | (six[0] & 0x3C) << 10;
  }
  static std::size_t start_key(std::string_view text) {
    const bool other_script = text.size() >= 6 && static_cast<unsigned char>(text[0]) >= 0xCE;
    return other_script ? key_of_six_bytes(text.data()) : key_of_letters(text.data());
  }
  static std::size_t end_key(std::string_view text) {
    const char* const end = text.data() + text.size();
    const bool other_script = text.size() >= 6 && !is_ascii(end[-1]) && !is_ascii(end[-3]);
    return other_script ? key_of_six_bytes(end - 6) : key_of_letters(end - 3);
  }

  // Three letters would let in too many common words: "Product" with "Profit", "March" with "Marge".
  static std::size_t key_of_four_letters(const char* four) {
    std::uint32_t letters = 0;
    std::memcpy(&letters, four, sizeof letters);
    return (letters | 0x20202020U) * 0x9E3779B1U >> 16;
  }
  static std::size_t start_filter(std::string_view text) {
    return text.size() > 3 && is_ascii(text[0]) ? key_of_four_letters(text.data()) : start_key(text);
  }
  static std::size_t end_filter(std::string_view text) {
    return is_ascii(text.back()) ? key_of_four_letters(text.data() + text.size() - 4) : end_key(text);
  }

  static std::string_view undecorated(std::string_view text) {
    text = trim(text);
    if (text.ends_with("：")) text.remove_suffix(3);
    while (!text.empty() && kDecoration.contains(text.front())) text.remove_prefix(1);
    while (!text.empty() && kDecoration.contains(text.back())) text.remove_suffix(1);
    return text;
  }

  [[gnu::noinline]] TotalLabel look_up(const std::string& folded) const {
    const std::string_view text = folded;
    if (text.size() < 3) return TotalLabel::none;
    TotalLabel found = TotalLabel::none;
    for (const auto& [phrase, phrases] : by_start_[start_key(text) % kBuckets]) {
      if (!text.starts_with(phrase)) continue;
      if (text.size() == phrase.size()) {
        found = std::max(found, phrases->alone);
      } else if (kAfterPhrase.contains(text[phrase.size()]) || needs_no_space(phrase)) {
        found = std::max(found, phrases->among_words);
      }
    }
    for (const auto& [phrase, phrases] : by_end_[end_key(text) % kBuckets]) {
      if (text.size() == phrase.size() || !text.ends_with(phrase)) continue;
      if (kBeforePhrase.contains(text[text.size() - phrase.size() - 1]) || needs_no_space(phrase)) {
        found = std::max(found, phrases->among_words);
      }
    }
    const bool firm = text.contains(' ') && std::ranges::contains(kLegalForms, text.substr(text.rfind(' ') + 1));
    // A rate is no sum, whatever it is a rate of.
    const bool rate = found == TotalLabel::result && text.contains('%');
    return firm || rate ? std::min(found, TotalLabel::hint) : found;
  }

  std::bitset<kKeys> starts_;
  std::bitset<kKeys> ends_;
  std::array<bool, 256> decoration_{};
  std::array<std::vector<Phrase>, kBuckets> by_start_;
  std::array<std::vector<Phrase>, kBuckets> by_end_;
};

}  // namespace

TotalLabel total_label(std::string_view text) {
  static const LabelIndex index;
  return index.find(text);
}

}  // namespace sheaf
