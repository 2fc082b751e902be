// A finding's text as a page shows it.
import type { Finding } from "../api/types";
import { capitalized } from "../lib/format";

interface Piece {
  kind: "text" | "code" | "field";
  text: string;
}

// Quoted text is the user's own. A word within a path or a file's name is no setting.
const PIECES = /`([^`]+)`|"[^"]*"|(?<![\w./\\{-])([a-z]+(?:_[a-z]+)+)(?![\w/\\}-]|\.\w)/g;

/** Findings name a setting as YAML does, "date_order". A page names its field instead, "Date order". */
export function piecesOf(text: string, labels: ReadonlyMap<string, string>): Piece[] {
  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: whole, 1: code, 2: word, index } of text.matchAll(PIECES)) {
    const label = labels.get(code ?? word ?? "");
    if (!label && !code) continue;
    pieces.push({ kind: "text", text: text.slice(end, index) });
    pieces.push(label ? { kind: "field", text: label } : { kind: "code", text: code ?? "" });
    end = index + whole.length;
  }
  return [...pieces, { kind: "text" as const, text: text.slice(end) }].filter((piece) => piece.text !== "");
}

export const placeOf = ({ file, sheet, cell }: Pick<Finding, "file" | "sheet" | "cell">) =>
  [file, sheet && `sheet “${sheet}”`, cell && `cell ${cell}`].filter(Boolean).join(" · ");

/** A message starts in lower case, to follow its place. The name of a setting must stay as it is. */
export const sentenceOf = ({ message }: Finding) => (/^\w*_/.test(message) ? message : capitalized(message));

/** The fixes that send a request again with more consent, if that request takes all that they add. */
export const repeatFixes = ({ fixes = [] }: Finding, takes: string[]) =>
  fixes.filter(
    ({ scope, settings }) => scope === "request" && Object.keys(settings).every((key) => takes.includes(key)),
  );
