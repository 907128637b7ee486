import { loadReport, runDiff, runMerge } from "@decguard/sdk";
import { describe, expect, test } from "vitest";

/** The documents of release 0.1.0, as this release writes them. */
const documents = {};
for (const name of ["test", "diff", "check", "audit", "run", "replay", "threshold", "shard-1", "shard-2"]) {
  documents[name] = await loadReport(`test/fixtures/formats/0.1.0/documents/${name}.json`);
}

/** A document with the value at each dotted path replaced. */
function stored(name, changes = {}) {
  const document = JSON.parse(JSON.stringify(documents[name]));
  for (const [path, value] of Object.entries(changes)) {
    const steps = path.split(".");
    steps.slice(0, -1).reduce((parent, step) => parent[step], document)[steps.at(-1)] = value;
  }
  return JSON.parse(JSON.stringify(document));
}

async function refusal(opening) {
  const error = await opening.then(
    () => expect.unreachable("the document was opened"),
    (error) => error,
  );
  expect(error).toMatchObject({ name: "DecGuardError", kind: "report" });
  return error.message;
}

async function expectUpgrade(opening) {
  const message = await refusal(opening);
  expect(message).toContain("upgrade DecGuard");
  expect(message).not.toContain("damaged");
  return message;
}

describe("what this release does not know asks for an upgrade, and is named", () => {
  test.each([
    ["test", "requirements.min_future", 0.9],
    ["test", "warnings.max_future", { billing: 1 }],
    ["test", "evaluation.future", 30],
    ["test", "evaluation.on_uncertain", "future"],
    ["test", "policy.future", []],
    ["test", "policy.routes.0.action", "future"],
    ["test", "audit.future", true],
    ["test", "properties.config.future", { enabled: true }],
    ["test", "properties.fuzz.future", 1],
    ["test", "properties.pairs.0.property", "future"],
    ["test", "results.0.future", 2],
    ["test", "checks.0.future", { n: 1, of: 2 }],
    ["test", "metrics.classification.future", 0.5],
    ["test", "future", 1],
    ["diff", "regression.max_future_drop", 0],
    ["diff", "regression.warnings.max_future_drop", 0],
    ["check", "production.requirements.min_future", 1],
    ["check", "production.segment_warnings.min_future", 1],
    ["check", "production.window", "future"],
    ["check", "tallies.overall.counts.future", 0],
    ["audit", "audit.future", 1],
    ["audit", "findings.0.category", "future"],
    ["run", "policy.routes.0.when.future", 0.1],
    ["replay", "outcomes.0.future", 1],
    ["threshold", "reason", { kind: "future" }],
  ])("%s: %s", async (name, path, value) => {
    expect(await expectUpgrade(loadReport(stored(name, { [path]: value })))).toContain("future");
  });

  test("a kind of document", async () => {
    const future = stored("run", { run_version: undefined, future_version: "1" });
    expect(await expectUpgrade(loadReport(future))).toContain("future_version");
  });

  test("on every route, so that an unknown gate is never passed over", async () => {
    const gate = { "requirements.min_future": 1 };
    const contract = "test/fixtures/formats/0.1.0/decguard.yaml";
    await expectUpgrade(loadReport(stored("test", gate), { contract }));
    await expectUpgrade(loadReport(stored("test", { ...gate, judge_version: 0 })));
    await expectUpgrade(runDiff(stored("test"), stored("test", gate)));
    await expectUpgrade(runMerge([stored("shard-1"), stored("shard-2", gate)]));
  });
});

describe.each([
  ["test", { "requirements.min_accuracy": 90 }],
  ["test", { "requirements.min_accuracy": "high" }],
  ["test", { requirements: undefined }],
  ["test", { mode: undefined }],
  ["test", { mode: 3 }],
  ["test", { "results.0.case_id": undefined, "results.0.case_jd": "a" }],
  ["test", { "metrics.classification.accuracy": 0.123 }],
  ["check", { "tallies.overall.counts.total": 1 }],
])("a %s with %j", (name, changes) => {
  test.each(["0.1.0", "0.0.12", "unknown"])("is damaged when release %s wrote it", async (decguard_version) => {
    const message = await refusal(loadReport(stored(name, { ...changes, decguard_version })));
    expect(message).toContain("damaged");
    expect(message).not.toContain("upgrade");
  });

  test("asks for an upgrade when a later release wrote it", async () => {
    const later = stored(name, { ...changes, decguard_version: "100.0.0-beta.1" });
    expect(await expectUpgrade(loadReport(later))).toContain("100.0.0-beta.1");
  });
});

test("a later release's document opens when all of it can be verified", async () => {
  const later = stored("test", { decguard_version: "100.0.0" });
  expect((await loadReport(later)).results).toEqual(later.results);
});

test("a diff keeps the change in a metric that this release does not know, as long as no gate needs it", async () => {
  const future = { baseline: 1, candidate: 1, delta: 0, interval: null };
  expect((await loadReport(stored("diff", { "metrics.future": future }))).metrics.future).toEqual(future);
});
