// Writes the names of months and weekdays from Unicode's CLDR, as the ICU inside Node.js has them. A table in the
// program spares every command the loading of ICU. Run it as:
//   node tools/date_words.ts > src/table/date_words.inc

const LANGUAGES =
  "en af bg bs ca cs da de el es et fi fil fr gl he hi hr hu id is it lt lv mk ms nb nl pl pt ro ru sk sl sq sr sv " +
  "sw th tr uk";
// Other ways to write the same language.
const VARIANTS: Record<string, string[]> = {
  en: ["en-GB"],
  de: ["de-AT"],
  es: ["es-PE", "es-MX"],
  fr: ["fr-CA"],
  sr: ["sr-Latn"],
};
// Abbreviations that spreadsheet programs and databases write, and CLDR lacks. By month, from 1.
const EXTRA_NAMES: Record<string, Record<number, string[]>> = {
  de: { 3: ["mrz", "maerz"] },
  fr: { 1: ["jan"], 2: ["fév"], 8: ["aoû"], 9: ["sep"] },
  nl: { 3: ["maa"] },
};

// A name, and the same without accents, as it is often typed or put in capitals. Catalan's "de" is not part of it.
function spellings(name: string): string[] {
  const bare = name
    .toLowerCase()
    .replace(/^(de |d’|ב)/u, "")
    .replace(/\.$/u, "");
  const plain = bare.normalize("NFD").replace(/(?<=[\p{Script=Latin}\p{Script=Greek}])\p{M}+/gu, "");
  return [bare, plain.normalize("NFC").replaceAll("ı", "i")].filter((word) => !/[\s\d]/u.test(word));
}

function names(language: string, date: Date, part: "month" | "weekday", extra: string[] = []): string {
  const found = [language, ...(VARIANTS[language] ?? [])].flatMap((locale) =>
    (["long", "short"] as const).flatMap((width) =>
      // Many languages change a name when a day stands beside it.
      [{}, { day: "numeric", year: "numeric", month: "long" } as const].map((rest) => {
        const options = { ...rest, [part]: width, calendar: "gregory", timeZone: "UTC" };
        const parts = new Intl.DateTimeFormat(locale, options).formatToParts(date);
        return parts.find((each) => each.type === part)?.value ?? "0";
      }),
    ),
  );
  return [...new Set([...found, ...extra].flatMap(spellings))].join(" ");
}

function literal(text: string): string {
  return (text.match(/.{1,100}(?=[ |]|$)/gu) ?? []).map((line) => `"${line}"`).join("\n ");
}

console.log(`// Made by tools/date_words.ts from CLDR ${process.versions["cldr"] ?? ""}. Do not edit.`);
for (const language of LANGUAGES.split(" ")) {
  const months = Array.from({ length: 12 }, (_, index) =>
    names(language, new Date(Date.UTC(2026, index, 15)), "month", EXTRA_NAMES[language]?.[index + 1]),
  );
  const days = Array.from({ length: 7 }, (_, index) => names(language, new Date(Date.UTC(2026, 0, index)), "weekday"));
  const english = new Intl.DisplayNames("en", { type: "language" }).of(language) ?? language;
  console.log(
    `{"${language}", "${english}",\n ${literal(months.join("|"))},\n ${literal(days.join(" ").replace(/[ -]+/gu, " ").trim())}},`,
  );
}
