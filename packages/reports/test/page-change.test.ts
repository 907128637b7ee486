import fc from "fast-check";
import { expect, test } from "vitest";
import { changeOf } from "../src/render/html/change.js";

const written = (pieces) => pieces.map(({ text, changed }) => (changed ? `[${text}]` : text)).join("");
const shown = (before, after) => Object.values(changeOf(before, after)).map(written);

test.each([
  ["a typo", "my late parcel", "my ltae parcel", "my [late] parcel", "my [ltae] parcel"],
  ["added context", "sign in", "It rained. sign in", "sign in", "[It rained.␣]sign in"],
  ["spaces at both ends", "a b", " a b  ", "a b", "[␣]a b[␣␣]"],
  ["a tab", "a b", "a\tb", "a[␣]b", "a[\\t]b"],
  ["a no-break space", "a b", "a\u00a0b", "a[␣]b", "a[\\u00a0]b"],
  ["a zero-width space", "refund", "re\u200bfund", "refund", "re[\\u200b]fund"],
  ["a joiner", "refund", "re\u200dfund", "refund", "re[\\u200d]fund"],
  ["another normal form", "caf\u00e9", "cafe\u0301", "[caf\\u00e9]", "[cafe\\u0301]"],
  ["emoji that share a surrogate", "ok 😀", "ok 😁", "ok [😀]", "ok [😁]"],
])("marks %s", (_, before, after, ...marked) => {
  expect(shown(before, after)).toEqual(marked);
});

test("finds a change deep inside a long text, and keeps little else", () => {
  const filler = "some filler words ".repeat(100_000);
  const [, after] = shown(`${filler}refund ${filler}`, `${filler}refnud ${filler}`);
  expect(after).toMatch(/^….{100}\[refnud\].{99}…$/);
});

test("marks nothing at the place where it stops reading", () => {
  const text = "some filler words ".repeat(1000);
  const [before, after] = shown(text, `Hello. ${text} Bye.`);
  expect(before).not.toContain("[");
  expect(after).toMatch(/^\[Hello\.␣\][^[]+…$/);
});

test("the pieces spell both texts, and the unmarked ones agree", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "é", "😀", "😁", ".", "-"), maxLength: 60, size: "max" });
  const spell = (pieces) => pieces.map((piece) => piece.text).join("");
  const kept = (pieces) => spell(pieces.filter(({ changed }) => !changed));
  fc.assert(
    fc.property(text, text, (a, b) => {
      const { before, after } = changeOf(a, b);
      expect([spell(before), spell(after), kept(before)]).toEqual([a, b, kept(after)]);
    }),
    { seed: 1 },
  );
});
