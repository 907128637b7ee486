import fc from "fast-check";
import { expect, test } from "vitest";
import { changeOf } from "../src/html/failures/change.js";

const written = (pieces) => pieces.map(({ text, changed }) => (changed ? `[${text}]` : text)).join("");
function shown(before, after) {
  const { excerpts, rest } = changeOf(before, after);
  const side = (name) => excerpts.map((part) => (part.skipped ? `<${part.skipped}>` : "") + written(part[name]));
  return ["before", "after"].map((name) => side(name).join("") + (rest ? `<${rest}>` : ""));
}
const marked = (side) => side.match(/(?<=\[).*?(?=])/g) ?? [];

test.each([
  ["a typo", "my late parcel", "my ltae parcel", "my [late] parcel", "my [ltae] parcel"],
  ["added context", "sign in", "It rained. sign in", "sign in", "[It rained.␣]sign in"],
  ["spaces at both ends", "a b", " a b  ", "a b", "[␣]a b[␣␣]"],
  ["a tab", "a b", "a\tb", "a[␣]b", "a[\\t]b"],
  ["a no-break space", "a b", "a\u00a0b", "a[␣]b", "a[\\u00a0]b"],
  ["a zero-width space", "refund", "re\u200bfund", "refund", "re[\\u200b]fund"],
  ["a joiner", "refund", "re\u200dfund", "refund", "re[\\u200d]fund"],
  ["another normal form", "caf\u00e9", "cafe\u0301", "caf[\\u00e9]", "caf[e\\u0301]"],
  ["an accent beside a space", "caf\u00e9 au", "cafe\u0301\u00a0au", "caf[\\u00e9␣]au", "caf[e\\u0301\\u00a0]au"],
  ["an accent beside a typo", "caf\u00e9", "cfae\u0301", "[caf\\u00e9]", "[cfae\\u0301]"],
  ["an accent and a quote", "l'\u00e9", "l’e\u0301", "l['\\u00e9]", "l[’e\\u0301]"],
  ["a syllable in parts", "한글", "\u1112\u1161\u11ab글", "[\\ud55c]글", "[\\u1112\\u1161\\u11ab]글"],
  ["a doubled space that both have", "a  b c", "a  b d", "a␣␣b [c]", "a␣␣b [d]"],
  ["a whole flag", "in 🇩🇪", "in 🇩🇰", "in [🇩🇪]", "in [🇩🇰]"],
  [
    "one sign of many",
    `${"語".repeat(30)}日本`,
    `${"語".repeat(30)}月本`,
    `${"語".repeat(30)}[日]本`,
    `${"語".repeat(30)}[月]本`,
  ],
  ["emoji that share a surrogate", "ok 😀", "ok 😁", "ok [😀]", "ok [😁]"],
])("marks %s", (_, before, after, ...sides) => {
  expect(shown(before, after)).toEqual(sides);
});

const FILLER = "some filler words ".repeat(20_000);

test("shows edits that lie far apart in a megabyte, and counts what is between", () => {
  const [, after] = shown(`${FILLER}refund ${FILLER}parcel ${FILLER}`, `${FILLER}refnud ${FILLER}pracel ${FILLER}Bye.`);
  expect(after).toMatch(/^<359940>.{60}\[refnud].{60}<359881>.{60}\[pracel].{60}<359881>.{60}\[Bye\.]$/);
  expect(shown(FILLER, `Hi. ${FILLER}`)[1]).toMatch(/^\[Hi\.␣].{60}<359,940 unchanged characters>$/);
});

test("of a long text in capitals it shows the first words, and counts the others", () => {
  const [, after] = shown(FILLER, FILLER.toUpperCase());
  expect(marked(after)).toEqual(FILLER.toUpperCase().split(" ", 100));
  expect(after).toMatch(/<the rest, with 59,900 more edits, is not shown>$/);
});

test("long texts that have little in common are one edit, with both its ends", () => {
  const [before, after] = shown(`Dear ${FILLER}end.`, `Dear ${"other things ".repeat(9000)}close.`);
  expect(before).toMatch(/^Dear \[some filler .* … 359,763 more characters … .* words end]\.$/);
  expect(after).toMatch(/^Dear \[other things .* things close]\.$/);
});

test("the pieces spell both texts, and the unmarked ones agree", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "é", "😀", "😁", ".", "-"), maxLength: 55, size: "max" });
  const spell = (pieces) => pieces.map((piece) => piece.text).join("");
  const kept = (pieces) => spell(pieces.filter(({ changed }) => !changed));
  fc.assert(
    fc.property(text, text, (a, b) => {
      const [{ before, after }] = changeOf(a, b).excerpts;
      expect([spell(before), spell(after), kept(before)]).toEqual([a, b, kept(after)]);
    }),
    { seed: 1 },
  );
});
