import { readFileSync, writeFileSync } from "node:fs";
import { isDocumentKind } from "@decguard/reports";
import { ALL_KINDS, kindOf, readJson } from "@decguard/reports/internal";
import { loadReport } from "@decguard/sdk";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { everyDocument } from "../../../test/support/documents.js";
import { folder } from "../../../test/support/folder.js";
import { view } from "../../../test/support/models.js";

let documents;
beforeEach(async () => {
  documents ??= await everyDocument();
});
const copy = (value) => JSON.parse(JSON.stringify(value));

function* leaves(value, path = []) {
  if (typeof value !== "object" || value === null) yield path;
  else for (const key of Object.keys(value)) yield* leaves(value[key], [...path, key]);
}

function edited(document, path, change) {
  const next = copy(document);
  const parent = path.slice(0, -1).reduce((value, key) => value[key], next);
  parent[path.at(-1)] = change(parent[path.at(-1)]);
  return next;
}

const nudge = (value) =>
  typeof value === "string" ? `${value}x` : typeof value === "boolean" ? !value : (value ?? 0) + 1e-6;

test("every kind of document fits its schema, and is read back whole", async () => {
  const at = folder();
  for (const [name, document] of Object.entries(documents)) {
    await loadReport(document, { output: at(`${name}.json`) });
    expect(kindOf(document).schema.safeParse(copy(document)).error, name).toBeUndefined();
    expect(copy(await loadReport(at(`${name}.json`))), name).toEqual(copy(document));
  }
  expect(new Set(Object.values(documents).map(kindOf))).toEqual(new Set(ALL_KINDS));
});

test("each document is of one kind, and a part is of the kind of its whole", () => {
  const kinds = ["test", "diff", "replay", "check", "audit", "threshold", "calibrate", "run"];
  for (const [name, kind] of [...kinds.map((kind) => [kind, kind]), ["shard", "test"], ["partial", "check"]]) {
    expect(kinds.filter((other) => isDocumentKind(documents[name], other))).toEqual([kind]);
  }
});

describe("a change to any derived field is caught", () => {
  const VERDICT = "status|exit_code|checks";
  test.each([
    [
      "test",
      `${VERDICT}|metrics|usage|failures|dataset.n_|results.\\d+.result.(selected|confidence|decision|case_id)|properties.(summaries|noise|pairs.\\d+.(reduced.)?(comparison|violations|flip|failed|flaky))`,
    ],
    ["check", `${VERDICT}|metrics|drift|segments|windows|tallies.overall.counts|dataset.n_records`],
    ["diff", VERDICT],
    ["audit", VERDICT],
    ["replay", `${VERDICT}|contract_changed|outcomes.\\d+.reproduced`],
    ["threshold", `${VERDICT}|threshold$|coverage|accepted|errors|error_upper_bound`],
    ["run", `${VERDICT}|action|route|backend`],
  ])("%s", async (name, derived) => {
    const all = [...leaves(copy(documents[name]))].filter((path) => new RegExp(`^(${derived})`).test(path.join(".")));
    // Each load judges the whole document, so a field that every item of a list has is changed in one item only.
    const paths = [...new Map(all.map((path) => [path.join(".").replace(/\.\d+(?=\.)/g, ""), path])).values()];
    expect(paths.length).toBeGreaterThan(4);
    for (const path of paths) {
      await expect(loadReport(edited(documents[name], path, nudge)), path.join(".")).rejects.toMatchObject({
        kind: "report",
      });
    }
  });
});

test.each([
  [
    ["metrics", "classification", "accuracy"],
    () => 0.95,
    "metrics.classification.accuracy: is 0.95, but the evidence gives 0.8",
  ],
  [["status"], () => "pass", 'status: is "pass", but the evidence gives "fail"'],
  [["checks"], (checks) => checks.filter(({ status }) => status === "pass"), "checks: has"],
  [["results", 0, "expected"], () => "billing", "metrics."],
  [["results", 0, "expected"], () => "bills", 'results[0].expected: "bills" is not a label'],
  [
    ["results", 0, "result", "probabilities", "billing"],
    () => 0.5,
    "results[0].result.probabilities: probabilities sum to",
  ],
  [["results", 0, "error"], () => ({ kind: "timeout", message: "" }), "must have one of result and error"],
  [["results"], (results) => [...results, results[0]], "results[6].case_id: repeats"],
  [["results"], (results) => results.slice(1), "damaged"],
  [["properties", "pairs"], (pairs) => pairs.filter(({ failed }) => !failed), "properties"],
  [["properties", "pairs", 0, "result", "selected"], () => "shipping", "properties.pairs[0].result.selected"],
  [["requirements", "min_accuracy"], () => 0.1, "checks[0]"],
  [["policy", "routes"], (routes) => routes.slice(0, 1), "policy.routes[0]"],
  [["approved"], () => true, "approved: unknown field"],
  [["metrics"], () => undefined, "metrics: is missing"],
  [["report_version"], () => "2", "upgrade DecGuard"],
  [["judge_version"], (version) => version + 1, "upgrade DecGuard"],
])("an edited report is refused, naming the field: %j", async (path, change, message) => {
  await expect(loadReport(copy(edited(documents.test, path, change)))).rejects.toThrow(message);
});

test("numbers compare within 1e-9", async () => {
  const report = edited(documents.test, ["metrics", "calibration", "ece"], (ece) => ece + 5e-10);
  expect((await loadReport(report)).metrics).toEqual(documents.test.metrics);
});

test("an older judge's report has its counts verified, is judged afresh, and says that its status changed", async () => {
  const older = {
    ...edited(documents.test, ["metrics", "calibration"], () => ({ old: 1 })),
    judge_version: 0,
    status: "pass",
  };
  const notices = [];
  const report = await loadReport(older, { onNotice: (notice) => notices.push(notice) });
  expect(report).toMatchObject({ status: "fail", exit_code: 1, metrics: documents.test.metrics });
  expect(notices).toEqual([expect.stringContaining('changed from "pass" to "fail"')]);
  await expect(loadReport(edited(older, ["metrics", "counts", "errored"], () => 0))).rejects.toThrow(
    "metrics.counts.errored",
  );
});

test("any value in any place gives a document that can be shown, or a clear error", async () => {
  const places = Object.values(documents).map((document) =>
    fc.record({ document: fc.constant(document), path: fc.constantFrom(...leaves(copy(document))), depth: fc.nat(3) }),
  );
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom(-1, 0, 1e300, 2 ** 40, "", "__proto__", [], {}, undefined),
  );
  await fc.assert(
    fc.asyncProperty(fc.oneof(...places), odd, async ({ document, path, depth }, value) => {
      const changed = copy(edited(document, path.slice(0, Math.max(1, path.length - depth)), () => value));
      const outcome = await loadReport(changed).then(view, (error) => error);
      if (typeof outcome !== "string") expect(outcome).toMatchObject({ name: "DecGuardError", kind: "report" });
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("any bytes, and a report cut anywhere, give a clear error", async () => {
  const at = folder();
  const whole = Buffer.from((await view(documents.test, "json")).trimEnd());
  const cut = fc.nat(whole.length - 1).map((length) => whole.subarray(0, length));
  await fc.assert(
    fc.asyncProperty(fc.oneof(fc.uint8Array(), fc.json().map(Buffer.from), cut), async (bytes) => {
      writeFileSync(at("report.json"), bytes);
      await expect(loadReport(at("report.json"))).rejects.toMatchObject({ name: "DecGuardError" });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a report has one case a line, and is read back the same", async () => {
  const at = folder();
  for (const document of Object.values(documents)) {
    await loadReport(document, { output: at("report.json") });
    expect(await readJson(at("report.json"))).toEqual([copy(document)]);
  }
  await loadReport(documents.test, { output: at("report.json") });
  const lines = readFileSync(at("report.json"), "utf8").split("\n");
  for (const row of documents.test.results)
    expect(lines.map((line) => line.trim().replace(/,$/, ""))).toContain(JSON.stringify(row));
});

test("a report that another tool reformatted still opens", async () => {
  const reversed = Object.fromEntries(Object.entries(documents.test).reverse());
  const at = folder({ "report.json": `\ufeff${JSON.stringify(reversed, null, 4).replaceAll("\n", "\r\n")}` });
  expect((await loadReport(at("report.json"))).checks).toEqual(documents.test.checks);
  expect(await readJson(at("report.json"))).toEqual([copy(reversed)]);
});
