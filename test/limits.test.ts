import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { decguard } from "./support/decguard.js";
import { folder, jsonLines } from "./support/folder.js";
import { loopbackServer } from "./support/loopback-server.js";
import { contract, leaning } from "./support/models.js";

const MB = 1024 * 1024;
const BASE = { backend: { provider: "mock" }, dataset: "cases.jsonl" };
const ONE_CASE = { "cases.jsonl": '{"input": "a"}\n' };

/** With a heap of 256 MB, running out of memory is a crash and not exit code 2. The test's timeout caps the time. */
const capped = (line, files) =>
  decguard(line.split(" "), {
    cwd: folder({ "decguard.yaml": contract(BASE), ...ONE_CASE, ...files })(),
    env: { NODE_OPTIONS: "--max-old-space-size=256" },
  });

const nested = (levels) => (levels === 0 ? 1 : { a: nested(levels - 1) });
const numbered = (count, item) => Array.from({ length: count }, (_, n) => item(n));
const row = (bytes) => `{"input":"${"a".repeat(bytes - 12)}"}\n`;

/** Each limit, its bound, and the command and files that are exactly that large. */
test.each([
  ["a contract's size", MB, "1 MB", "validate", (n) => ({ "decguard.yaml": JSON.stringify(contract(BASE)).padEnd(n) })],
  [
    "a contract's nesting",
    64,
    "64 levels",
    "validate",
    (n) => ({
      "decguard.yaml": contract({
        backend: { provider: "http", url: "http://localhost/", body: { x: "{{input}}", ...nested(n - 2) } },
      }),
    }),
  ],
  ["an input's nesting", 64, "64 levels", "validate", (n) => ({ "cases.jsonl": jsonLines([{ input: nested(n) }]) })],
  ["a row of JSON", 16 * MB, "16 MB", "validate", (n) => ({ "cases.jsonl": row(n) })],
  [
    "a row after decompression",
    16 * MB,
    "16 MB",
    "validate -d big.jsonl.gz",
    (n) => ({ "big.jsonl.gz": gzipSync(row(n)) }),
  ],
  ["a row of a table", 16 * MB, "16 MB", "validate -d big.csv", (n) => ({ "big.csv": `input\n${"a".repeat(n)}` })],
  [
    "labels",
    10_000,
    "10000",
    "test",
    (n) => ({
      "decguard.yaml": contract({
        ...BASE,
        decision: { name: "wide", type: "choice", options: numbered(n, (i) => `l${i}`) },
      }),
    }),
  ],
  [
    "a test's segments",
    10_000,
    "10,000",
    "test",
    (n) => ({
      "decguard.yaml": contract({ ...BASE, evaluation: { segment_by: ["user"] } }),
      "cases.jsonl": jsonLines(numbered(n, (user) => ({ input: "a", metadata: { user } }))),
    }),
  ],
  [
    "a log's segments",
    10_000,
    "10,000",
    "check -d log.jsonl",
    (n) => ({
      "decguard.yaml": contract({ production: { segments: ["user"] } }),
      "log.jsonl": jsonLines(numbered(n, (user) => ({ probabilities: leaning("billing"), metadata: { user } }))),
    }),
  ],
])("%s: fine at the bound, and refused just past it", async (_, bound, words, line, files) => {
  expect(await capped(line, files(bound))).toMatchObject({ code: 0, stderr: expect.not.stringContaining("error") });
  expect(await capped(line, files(bound + 1))).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
});

test("aliases that multiply are refused", async () => {
  const levels = numbered(30, (n) => `a${n + 1}: &a${n + 1} [${numbered(9, () => `*a${n}`)}]`);
  const { code, stderr } = await capped("validate", { "decguard.yaml": ["a0: &a0 [x]", ...levels].join("\n") });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/alias/i) });
});

test("a model's response: fine at 8 MB, and that case's error just past it", async () => {
  const { url } = await loopbackServer(({ body }, response) => {
    response.end(JSON.stringify({ probabilities: leaning("billing") }).padEnd(Number(body.input)));
  });
  const { code, stdout } = await capped("test -f json", {
    "decguard.yaml": contract({ ...BASE, backend: { provider: "http", url } }),
    "cases.jsonl": jsonLines([{ input: `${8 * MB}` }, { input: `${8 * MB + 1}` }]),
  });
  expect(code).toBe(1);
  expect(JSON.parse(stdout).results).toMatchObject([
    { result: {} },
    { error: { message: expect.stringContaining("8 MB") } },
  ]);
});
