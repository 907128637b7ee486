/** Control characters, line separators, and the marks that reorder text or hide in it. Joiners are part of scripts. */
const UNPRINTABLE = /[\p{Cc}\p{Cs}\u00ad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\ufffe\uffff]/gu;

const SHORT_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** One line of visible text: whatever a terminal would act on, or a reader could not see, is spelled out. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => SHORT_ESCAPES[char] ?? spelled(char));
}

/** As JSON would escape it: `\u00a0`. */
export function spelled(text: string): string {
  return text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A line for a terminal or a CI log, whose runner obeys lines that start with `::` or hold `##[`. */
export function inertLine(text: string): string {
  return printable(text)
    .replace(/^(\s*):(?=:)/, "$1\\:")
    .replace(/##(?=(?:vso)?\[)/g, "#\\#");
}

/** At most `width` characters, and never half of a surrogate pair. */
export function shorten(text: string, width: number): string {
  return text.length <= width ? text : `${text.slice(0, width - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** One word of a POSIX shell command. It is printable, so it still works once a view has shown it. */
export function shellWord(word: string): string {
  if (/^(?!=)[\w./:=+@-]+$/.test(word)) return word;
  const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;
  const asBytes = (char: string) => `'$'${Array.from(new TextEncoder().encode(char), octal).join("")}''`;
  // A browser or a terminal may paste a plain space in place of a no-break one.
  return `'${word.replaceAll("'", "'\\''").replace(UNPRINTABLE, asBytes).replaceAll("\u00a0", asBytes)}'`;
}
