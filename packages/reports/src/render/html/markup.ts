import { nameParts } from "./name-parts.js";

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

/** A text for a narrow column. */
export function breakable(text: string): Content {
  return nameParts(text).map((part, index) => (index > 0 ? markup`<wbr>${part}` : part));
}

/** JSON that cannot end its element. */
export function jsonScript(value: object): Markup {
  const escaped = (char: string) => `\\u00${char.charCodeAt(0).toString(16)}`;
  return {
    html: `<script type="application/json">${JSON.stringify(value).replace(/[<>]|:(?=:)|#(?=#)/g, escaped)}</script>`,
  };
}
