import { itemAt } from "@decguard/contracts/internal";
import { findField } from "../fields.js";
import type { Step } from "../schema/step.js";
import { stepOf } from "../steps.js";
import { capitalize } from "../text/letter-case.js";
import { isWhole } from "../text/segments.js";
import type { Property } from "./property.js";

export const counterfactual: Property<"counterfactual"> = {
  changes: "input",
  nothingToChange: "the input has none of the fields or terms (terms in an object input need fuzz.text_field)",
  *generate({ input, text }, { fields = {}, terms = [] }) {
    for (const [name, values] of Object.entries(fields)) {
      const field = findField(input, name);
      if (!field) continue;
      // As text: a table's "1" and a contract's 1 are the same value.
      const others = values.filter((value) => String(value) !== String(field.value));
      for (const to of others) yield [{ op: "set", path: field.path, from: field.value, to }];
    }
    for (const group of terms) yield* swaps(text, group);
  },
  fieldsOf: ({ fields = {} }) => Object.keys(fields),
  editsText: ({ terms = [] }) => terms.length > 0,
  breakdowns: ({ terms = [] }) => ({
    by_field(steps) {
      const change = stepOf(steps, "set");
      return change && { field: change.path.join(".") };
    },
    by_terms(steps) {
      const words = steps.flatMap((step) => (step.op === "edit" ? [step.from, step.to] : []));
      if (words.length === 0) return undefined;
      return { terms: terms.find((group) => words.every((word) => isTermOf(group, word))) ?? [...new Set(words)] };
    },
  }),
};

const isTermOf = (group: readonly string[], word: string) =>
  group.some((term) => term.toUpperCase() === word.toUpperCase());

/** Scripts without spaces have no word edge that a pattern could see. */
const JOINS = String.raw`(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}])[\p{L}\p{M}\p{N}_]`;
const STARTS_WORD = new RegExp(`^${JOINS}`, "u");
const ENDS_WORD = new RegExp(`${JOINS}$`, "u");

/** Compiling a pattern costs far more than running it on one case. */
const finders = new WeakMap<readonly string[], { pattern: RegExp; members: number[] }>();

function finderFor(group: readonly string[]) {
  const longestFirst = [...group.entries()].sort(([, a], [, b]) => b.length - a.length);
  const choices = longestFirst.map(([, term]) => {
    const literal = term.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return `${STARTS_WORD.test(term) ? `(?<!${JOINS})` : ""}(${literal})${ENDS_WORD.test(term) ? `(?!${JOINS})` : ""}`;
  });
  const finder = { pattern: new RegExp(choices.join("|"), "giu"), members: longestFirst.map(([member]) => member) };
  finders.set(group, finder);
  return finder;
}

/** Turns the group by one place, then two, and so on: "he" and "she" trade places, and each term meets every other. */
function* swaps(text: string, group: readonly string[]): Iterable<Step[]> {
  const { pattern, members } = finders.get(group) ?? finderFor(group);
  const found = [...text.matchAll(pattern)].filter((match) => isWhole(text, match.index, match[0].length));
  for (let turn = 1; turn < group.length; turn++) {
    yield found.map((match) => {
      const { 0: from, index: at } = match;
      const member = itemAt(members, match.slice(1).indexOf(from));
      const term = itemAt(group, member);
      const other = itemAt(group, (member + turn) % group.length);
      return { op: "edit", at, from, to: inCaseOf(from, term, other) };
    });
  }
}

/** Writes `other` the way that the text wrote `term`. */
function inCaseOf(written: string, term: string, other: string): string {
  if (written === term) return other;
  if (written === capitalize(term)) return capitalize(other);
  if (written === term.toUpperCase()) return other.toUpperCase();
  return written === term.toLowerCase() ? other.toLowerCase() : other;
}
