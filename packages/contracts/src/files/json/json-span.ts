import { fieldsUnder, valueAt } from "../field-path.js";
import { closingQuote } from "./repeated-key.js";

/** Where a value stands in a text, in characters from 0. It may have white space around it. */
interface Span {
  start: number;
  end: number;
}

/** Where the value at a dotted path stands in valid JSON. Undefined if there is none, or a key on the way is repeated. */
export function spanAt(text: string, name: string, from = 0): Span | undefined {
  const members = membersOf(text, from);
  for (const field of fieldsUnder(name)) {
    const keyed = members.filter((member) => member.key === field);
    if (keyed.length > 1) return undefined;
    const items = members.filter((member) => member.key === undefined);
    const item = valueAt(items, [field]);
    const member = keyed[0] ?? items.find((candidate) => candidate === item);
    const span = member && (field === name ? member : spanAt(text, name.slice(field.length + 1), member.start));
    if (span) return span;
  }
  return undefined;
}

/** The fields of the object, or the items of the list, that starts at `from`. Any other value has none. */
function membersOf(text: string, from: number): (Span & { key: string | undefined })[] {
  const members: ReturnType<typeof membersOf> = [];
  let depth = 0;
  let start = from;
  let key: string | undefined;
  for (let at = from; at < text.length; at++) {
    const char = text.charAt(at);
    if (char <= " ") continue;
    if (char === "{" || char === "[") {
      if (++depth === 1) start = at + 1;
    } else if (depth === 0) break;
    else if (char === '"') at = closingQuote(text, at);
    else if (depth > 1) depth -= Number(char === "}" || char === "]");
    else if (char === ":") {
      key = JSON.parse(text.slice(start, at));
      start = at + 1;
    } else if (char === "," || char === "}" || char === "]") {
      members.push({ key, start, end: at });
      if (char !== ",") break;
      start = at + 1;
    }
  }
  return members;
}
