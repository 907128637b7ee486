import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readJson } from "../src/store/read.js";

function readInPieces(text, size) {
  const whole = Buffer.from(text);
  const pieces = Array.from({ length: Math.ceil(whole.length / size) }, (_, n) =>
    whole.subarray(n * size, (n + 1) * size),
  );
  return readJson("r.json", { bytes: Readable.from(pieces) });
}

const awkward = fc.string({ unit: fc.constantFrom(...'"\\[]{},: é\n') });
const document = fc.record({
  note: awkward,
  results: fc.array(fc.oneof(awkward, fc.jsonValue({ maxDepth: 3 }))),
  nested: fc.dictionary(awkward, fc.array(fc.oneof(awkward, fc.integer()))),
});
const indent = fc.constantFrom(0, 2, "\t");
const size = fc.integer({ min: 1, max: 80 });

test("documents in a row are read as JSON.parse reads each, in any layout and wherever the pieces end", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(document, { minLength: 1, maxLength: 3 }),
      indent,
      size,
      async (documents, indent, size) => {
        const texts = documents.map((value) => JSON.stringify(value, null, indent));
        expect(await readInPieces(texts.join("\n"), size)).toEqual(texts.map((text) => JSON.parse(text)));
      },
    ),
    { seed: 1, numRuns: 300 },
  );
});

test("damaged text is refused just when JSON.parse refuses it, and at the same position", async () => {
  const damage = fc.constantFrom("", ",", ",,", "]", "[", '"', "x");
  const positionIn = ({ message }) => ({ position: / at position (\d+)/.exec(message)?.[1] });
  await fc.assert(
    fc.asyncProperty(document, fc.nat(), damage, size, async (value, place, inserted, size) => {
      const whole = [...JSON.stringify(value)];
      const text = whole.toSpliced(place % whole.length, 1, inserted).join("");
      const expected = await (async () => [JSON.parse(text)])().catch(positionIn);
      expect(await readInPieces(text, size).catch(positionIn)).toEqual(expected);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("rows that are only to be read share what they repeat, and hold what they would otherwise", async () => {
  const metadata = fc.oneof(fc.constantFrom({}, { a: 1 }, { a: "1" }, { a: 1, b: 2 }, { b: 2, a: 1 }, "{}"), awkward);
  const answer = fc.record({ case_id: awkward, selected: fc.oneof(awkward, metadata), metadata }, { requiredKeys: [] });
  const row = fc.record({ case_id: awkward, expected: awkward, metadata, result: answer }, { requiredKeys: [] });
  async function readOnly(results) {
    const lines = JSON.stringify({ results }, null, 1).split("\n");
    const bytes = Readable.from(lines.map((line) => Buffer.from(line)));
    const [read] = await readJson("r.json", { bytes, onlyToRead: true });
    return read.results;
  }
  await fc.assert(
    fc.asyncProperty(fc.array(row), async (rows) => {
      expect(JSON.stringify(await readOnly(rows))).toBe(JSON.stringify(rows));
    }),
    { seed: 1 },
  );
  const [first, second] = await readOnly(Array(3).fill({ metadata: { locale: "it" } }));
  expect(first.metadata).toBe(second.metadata);
});
