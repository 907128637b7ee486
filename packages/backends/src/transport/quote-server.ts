import { unescape as percentDecode } from "node:querystring";
import { stripVTControlCharacters } from "node:util";
import { encodings, REDACTED, type Scrub } from "../redact.js";

const LONGEST_QUOTE = 300;
/** Redacting can shorten a text, so more is looked at than will be shown. */
const LOOKED_AT = 10 * LONGEST_QUOTE;

/** So many characters of a key in a row are no accident. */
const TELLING_RUN = 8;
/** A server that masks a key commonly leaves this much of either end. */
const TELLING_END = 4;

const WORD = /[^\s"'`,;()<>[\]{}]+/g;
const MASK = /\*+|\.{2,}|…|•+|x{4,}/i;

/**
 * Returns a function that makes a server's own words fit for a message: in quotes, on one short line, with nothing that
 * a terminal would act on, and without any word that shows even a part of one of the `keys`.
 */
export function serverQuoter(scrub: Scrub, keys: readonly string[]): (text: string) => string {
  const showsKey = keyFinder(keys);
  return (text) => {
    const line = stripVTControlCharacters(scrub(text).slice(0, LOOKED_AT)).replace(/[\s\p{C}]+/gu, " ");
    const characters = [...line.trim().replace(WORD, (word) => (showsKey(word) ? REDACTED : word))];
    const isLong = characters.length > LONGEST_QUOTE;
    return `"${characters.slice(0, LONGEST_QUOTE).join("")}${isLong ? "…" : ""}"`;
  };
}

function keyFinder(secrets: readonly string[]): (word: string) => boolean {
  const keys = secrets.flatMap((secret) => secret.split(/\s+/)).filter((key) => key.length >= TELLING_RUN);
  const runs = new Set(keys.flatMap(encodings).flatMap(runsIn));

  function showsEnd(word: string): boolean {
    const pieces = word.split(MASK).flatMap((part) => part.split(/[^\w-]/));
    // A key may well begin or end with a plain word, such as "test" or "token", which gives nothing away by itself.
    const telling = MASK.test(word) ? pieces : pieces.filter((piece) => !/^[a-z]*$/.test(piece));
    return telling.some(
      (piece) => piece.length >= TELLING_END && keys.some((key) => key.startsWith(piece) || key.endsWith(piece)),
    );
  }

  return (word) =>
    [word, percentDecode(word)].some((form) => showsEnd(form) || runsIn(form).some((run) => runs.has(run)));
}

/** Every stretch of `TELLING_RUN` characters, in lower case. */
function runsIn(text: string): string[] {
  const length = Math.max(0, text.length - TELLING_RUN + 1);
  return Array.from({ length }, (_, start) => text.slice(start, start + TELLING_RUN).toLowerCase());
}
