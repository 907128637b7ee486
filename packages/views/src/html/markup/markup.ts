import { LONG_WORD, nameParts, RIGHT_TO_LEFT_RUN } from "./words.js";

/** HTML in which every text has been escaped. */
export interface Markup {
  readonly html: string;
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** A template whose values are text, unless they are markup themselves. Attributes take double quotes. */
export function markup(literals: TemplateStringsArray, ...values: Content[]): Markup {
  return { html: literals.map((literal, index) => literal.replace(/\n +/g, "\n") + htmlOf(values[index])).join("") };
}

function htmlOf(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  // A page may be printed to a CI log, whose runner obeys `::` and `##[`.
  if (typeof content !== "object") return String(content).replace(/[&<>"]|:(?=:)|#(?=#)/g, entity);
  return "html" in content ? content.html : content.map(htmlOf).join("");
}

const NAMED: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const entity = (char: string) => NAMED[char] ?? `&#${char.charCodeAt(0)};`;

const SPACES = /( {2,})/;

/** Cuts a text at a pattern with one group, and marks up the matches and what lies between them. */
function around(text: string, pattern: RegExp, match: (part: string) => Content, rest: (part: string) => Content) {
  return text.split(pattern).map((part, index) => (index % 2 === 1 ? match(part) : rest(part)));
}

/**
 * A text that may hold a user's words. Right-to-left ones cannot reorder what is around them, doubled spaces can be
 * seen, and a line breaks inside a word only if that is long.
 */
export function breakable(text: string): Content {
  return around(text, RIGHT_TO_LEFT_RUN, (run) => markup`<bdi>${withSpaces(run)}</bdi>`, withSpaces);
}

function withSpaces(text: string): Content {
  return around(text, SPACES, (spaces) => markup`<span class="spaces">${spaces}</span>`, withBreaks);
}

function withBreaks(text: string): Content {
  const words = (part: string) => around(part, LONG_WORD, (word) => markup`<span class="long">${word}</span>`, String);
  return nameParts(text).map((part, index) => [index > 0 && markup`<wbr>`, words(part)]);
}

/** JSON that cannot end its element. */
export function jsonScript(value: object): Markup {
  const escaped = (char: string) => `\\u00${char.charCodeAt(0).toString(16)}`;
  return {
    html: `<script type="application/json">${JSON.stringify(value).replace(/[<>]|:(?=:)|#(?=#)/g, escaped)}</script>`,
  };
}
