import { BaseCheck } from "@decguard/audit";
import { createPolicy } from "@decguard/policy";
import {
  CallableBackend,
  DecGuard,
  exportPolicy,
  loadReport,
  renderPieces,
  runAudit,
  runCheck,
  runDecision,
  runDiff,
  runMerge,
  runReplay,
  runTest,
  runThreshold,
  validateContract,
} from "@decguard/sdk";
import { describe, expect, test } from "vitest";
import { folder, jsonLines } from "../../../test/support/folder.js";

/** P(yes), the truth and a group. The top label is right in 5 rows, a cut at 0.3 in 8, and one at 0.7 in 4. */
const ROWS = [
  [0.9, "yes", "f"],
  [0.7, "yes", "m"],
  [0.6, "yes", "f"],
  [0.4, "yes", "m"],
  [0.35, "yes", "m"],
  [0.3, "yes", "m"],
  [0.2, "no", "f"],
  [0.1, "no", "f"],
];
const dataset = ROWS.map(([p, expected, sex], n) => ({
  id: `c${n}`,
  input: `score ${p}`,
  expected,
  metadata: { sex },
}));
const table = (column = "p_yes", score = (p) => p) =>
  [`id,sex,outcome,${column}`, ...ROWS.map(([p, truth, sex], n) => `c${n},${sex},${truth},${score(p)}`)].join("\n");

const cutAt = (threshold, sections = {}) => ({
  schema_version: "0.1",
  decision: { name: "fraud", type: "noul", threshold },
  ...sections,
});
const answer = (yes) => ({ yes, no: Number((1 - yes).toFixed(6)) });
const scoreIn = (input) => Number(/\d\.\d+/.exec(input)?.[0] ?? 0.01);

/** Says the number in its input, moved by `shift`. */
function model(shift = (_request) => 0) {
  return new CallableBackend((request) => answer(Math.max(0, scoreIn(request.input) + shift(request))));
}
const run = (contract, options = {}) => runTest(contract, { dataset, backend: model(), ...options });
const textOf = async (document) => [...(await renderPieces(document, "text"))].join("");
const selectedOf = ({ results }) => results.map(({ result }) => result.selected[0]).join("");
const routes = [{ when: { margin_gte: 0 }, action: "accept" }, { action: "human_review" }];

describe("one threshold in every command", () => {
  test.each([
    [undefined, 5 / 8, "yyynnnnn"],
    [0.3, 1, "yyyyyynn"],
    [0.7, 4 / 8, "yynnnnnn"],
    [0, 6 / 8, "yyyyyyyy"],
    [1, 2 / 8, "nnnnnnnn"],
  ])("at %s, test, check and audit find an accuracy of %s", async (threshold, accuracy, selected) => {
    const checks = { performance_thresholds: { metric: "accuracy", min_score: 0.1 } };
    const contract = cutAt(threshold, { audit: { only: ["performance_thresholds"], checks } });
    const at = folder({ "log.csv": table(), "reversed.csv": table("p_no", (p) => answer(p).no), "c.json": contract });
    const report = await run(contract);
    expect(selectedOf(report)).toBe(selected);
    expect(report.metrics.classification.accuracy).toBe(accuracy);
    expect(report.findings[0].metadata.value).toBe(accuracy);
    expect(await loadReport(report)).toEqual(report);
    expect("threshold" in report.contract).toBe(threshold !== undefined);

    const check = await runCheck(contract, { dataset: at("log.csv") });
    expect(check.metrics.outcomes.accuracy).toBe(accuracy);
    expect(check.metrics.calibration.ece).toBeCloseTo(report.metrics.calibration.ece, 12);
    expect(await loadReport(check)).toEqual(check);

    const options = { config: at("c.json"), target: "outcome" };
    const audit = await runAudit(at("log.csv"), { ...options, prediction: "p_yes" });
    expect([audit.findings[0].metadata.value, audit.audit.threshold]).toEqual([accuracy, threshold ?? 0.5]);
    const reversed = await runAudit(at("reversed.csv"), { ...options, prediction: "p_no" });
    expect([reversed.findings[0].metadata.value, reversed.audit.threshold]).toEqual([
      accuracy,
      answer(threshold ?? 0.5).no,
    ]);
    const flagged = await runAudit(at("log.csv"), { ...options, prediction: "p_yes", threshold: 0.5 });
    expect(flagged.findings[0].metadata.value).toBe(5 / 8);
  });

  test.each([
    [0.9, "yes", 0.9, "accept"],
    [0.3, "yes", 0.3, "human_review"],
    [0.29, "no", 0.71, "accept"],
  ])("run, DecGuard and the export take P(yes) = %s for %s at %s", async (p, selected, confidence, action) => {
    const contract = cutAt(0.3, { policy: { routes } });
    const expected = { action, result: { selected, confidence } };
    const routed = await runDecision(contract, `score ${p}`, { backend: model() });
    expect(await loadReport(routed)).toMatchObject(expected);
    const guard = await DecGuard.fromContract(contract, { backend: model() });
    expect(await guard.decide(`score ${p}`)).toMatchObject(expected);
    await guard.close();

    const policy = createPolicy(JSON.parse((await exportPolicy(contract)).text));
    expect(policy.route(answer(p))).toMatchObject({ selected, confidence, action });
    const record = policy.record(answer(p), { outcome: selected });
    expect(record).toMatchObject({ selected, confidence, action });
    const check = await runCheck(contract, { dataset: folder({ "log.jsonl": jsonLines([record]) })("log.jsonl") });
    expect(check.metrics.outcomes.accuracy).toBe(1);
  });

  test("a route is certified on the labels that the threshold selects, down to a confidence under 0.5", async () => {
    const many = Array.from({ length: 30 }, (_, n) => dataset.map((item) => ({ ...item, id: `${item.id}-${n}` })));
    const report = await run(cutAt(0.3), { dataset: many.flat() });
    const found = await runThreshold(report, { maxError: 0.2 });
    expect(found).toMatchObject({ threshold: 0.3, coverage: 1, errors: 0 });
    expect([...(await renderPieces(found, "text"))].join("")).toContain("selected from a probability of 0.3 up");
  });

  test("only an export with a threshold needs version 2", async () => {
    const exported = async (threshold) =>
      (await exportPolicy(cutAt(threshold, { policy: { routes: [routes[1]] } }))).spec;
    const decision = { name: "fraud", type: "noul", labels: ["yes", "no"] };
    const rest = { evaluation: { probability_tolerance: 0.001 }, policy: { routes: [routes[1]] } };
    expect(JSON.stringify(await exported(undefined))).toBe(JSON.stringify({ policy_version: "1", decision, ...rest }));
    expect(await exported(0)).toEqual({ policy_version: "2", decision: { ...decision, threshold: 0 }, ...rest });
  });

  test("the views say where a run was cut", async () => {
    expect(await textOf(await run(cutAt(0.3)))).toContain("yes is selected from a probability of 0.3 up");
    expect(await textOf(await run(cutAt(undefined)))).not.toContain("is selected from");
  });
});

describe("the contract", () => {
  const hashOf = async (threshold, audit) => (await validateContract(cutAt(threshold, { audit }))).hash;

  test("an audit's threshold counts in the hash just when it is not the decision's", async () => {
    expect(await hashOf(undefined, { threshold: 0.5 })).toBe(await hashOf(undefined, {}));
    expect(await hashOf(0.3, { threshold: 0.3 })).toBe(await hashOf(0.3, {}));
    expect(await hashOf(0.3, { threshold: 0.5 })).not.toBe(await hashOf(0.3, {}));
    expect(await hashOf(0.3, {})).not.toBe(await hashOf(undefined, {}));
  });

  test.each([
    [{ type: "choice", options: ["a", "b"], threshold: 0.3 }, "decision.threshold: is for noul decisions only"],
    [{ type: "score", levels: ["1", "2"], threshold: 0.3 }, "decision.threshold: is for noul decisions only"],
    [{ type: "noul", threshold: 30 }, "decision.threshold"],
    [{ type: "noul", threshold: "high" }, "decision.threshold"],
  ])("%j is refused, also as an audit's configuration", async (decision, message) => {
    const at = folder({ "c.json": { schema_version: "0.1", decision: { name: "d", ...decision } }, "t.csv": table() });
    await expect(validateContract(at("c.json"))).rejects.toThrow(message);
    const audit = runAudit(at("t.csv"), { config: at("c.json"), target: "outcome", prediction: "p_yes" });
    await expect(audit).rejects.toThrow(message);
  });

  test("a margin of 0 leaves something for a later route only under a threshold", async () => {
    await expect(validateContract(cutAt(undefined, { policy: { routes } }))).rejects.toThrow("unreachable");
    await expect(validateContract(cutAt(0.3, { policy: { routes } }))).resolves.toMatchObject({
      decision: { threshold: 0.3 },
    });
  });

  test.each([
    [0.3, { confidence_gte: 0.8 }, /"yes" can be selected with a confidence under 0\.5, down to 0\.3.*confidence_gte/],
    [0.8, { margin_gte: 0.2 }, /"no" can be selected with a confidence under 0\.5, down to 0\.2.*margin_gte/],
    [0.3, { selected_in: ["yes"] }, /^$/],
    [0.5, { confidence_gte: 0.8 }, /^$/],
    [undefined, { confidence_gte: 0.8 }, /^$/],
  ])("at %s, a route on %j gets the notice %s", async (threshold, when, notice) => {
    const contract = cutAt(threshold, { policy: { routes: [{ when, action: "accept" }, routes[1]] } });
    for (const command of [validateContract, exportPolicy, run]) {
      const notices = [];
      await command(contract, { onNotice: (text) => notices.push(text) });
      expect(notices.join("\n")).toMatch(notice);
    }
  });
});

describe("the model never learns of it", () => {
  test.each([undefined, 1])("a plugin with workers: %s sees none in its context or its requests", async (workers) => {
    const at = folder({
      "node_modules/spy/package.json": {
        name: "spy",
        version: "1.0.0",
        type: "module",
        decguard: { backends: { spy: "./index.js" } },
      },
      "node_modules/spy/index.js": `export default class {
        static fromConfig(_config, context) {
          return { predict: ({ decision }) => ({ probabilities: { yes: 0.4, no: 0.6 }, metadata: { context: context.decision, decision } }) };
        }
      }`,
      "package.json": { dependencies: { spy: "1.0.0" } },
    });
    const report = await runTest(cutAt(0.3, { backend: { provider: "spy", workers } }), { dataset, baseDir: at() });
    const decision = { name: "fraud", type: "noul", labels: ["yes", "no"] };
    expect(report.results[0].result.metadata).toEqual({
      context: decision,
      decision: { ...decision, positions: [0, 1] },
    });
    expect(selectedOf(report)).toBe("yyyyyyyy");
  });

  test.each([0.7, undefined])("a run that was cut at 0.3 resumes at %s with no call repeated", async (threshold) => {
    const output = folder()("report.json");
    const stop = new AbortController();
    const options = { output, maxConcurrency: 1 };
    const stopping = model(({ caseId }) => (caseId === "c6" ? (stop.abort() ?? 0) : 0));
    await expect(run(cutAt(0.3), { ...options, backend: stopping, signal: stop.signal })).rejects.toThrow(
      "interrupted",
    );

    const asked = [];
    const backend = model(({ caseId }) => 0 * asked.push(caseId));
    const resumed = await run(cutAt(threshold), { ...options, backend, resume: true });
    expect(asked).toEqual(["c6", "c7"]);
    expect(selectedOf(resumed)).toBe(selectedOf(await run(cutAt(threshold))));
  });
});

describe("properties", () => {
  /** Any change to an input lowers its score by 0.08, which takes 0.35 and 0.3 below 0.3, and none across 0.5. */
  const touchy = () => model(({ input }) => (/^score \d\.\d+$/.test(input) ? 0 : -0.08));
  const properties = { irrelevant_context: { max_flip_rate: 0, samples: 1 } };
  const fuzz = (contract, options = {}) => run(contract, { mode: "all", backend: touchy(), ...options });
  const flipped = (report) => report.properties.pairs.filter(({ flip }) => flip).map(({ case_id }) => case_id);

  test("a flip is a crossing of the threshold, in the run, its shrunk examples and their replay", async () => {
    expect(flipped(await fuzz(cutAt(undefined, { properties })))).toEqual([]);
    const contract = cutAt(0.3, { properties });
    const report = await fuzz(contract);
    expect(flipped(report)).toEqual(["c4", "c5"]);
    const reduced = report.properties.pairs.flatMap((pair) => pair.reduced ?? []);
    const crossing = { failed: true, original_result: { selected: "yes" }, result: { selected: "no" } };
    expect(reduced).toMatchObject([crossing, crossing]);

    const replay = async (contract) => (await runReplay(report, { contract, backend: touchy() })).outcomes;
    expect(await replay(contract)).toMatchObject([{ reproduced: true }, { reproduced: true }]);
    expect(await replay(cutAt(0.15))).toMatchObject([{ reproduced: false }, { reproduced: false }]);
  });

  test.each([
    ["down", 0.35, -0.1],
    ["up", 0.25, 0.1],
  ])("repeats of a noisy model confirm a crossing %s, and excuse one that does not come again", async (_, p, move) => {
    const contract = cutAt(0.3, { properties, fuzz: { confirm_repeats: 5, minimize: false } });
    const input = `score ${p}`;
    async function pairWith(moves) {
      let calls = 0;
      let changed = 0;
      const backend = model(
        (request) => (calls++ % 3) / 1000 + (request.input !== input && moves(changed++) ? move : 0),
      );
      return (await fuzz(contract, { dataset: [{ input }], backend })).properties.pairs[0];
    }
    expect(await pairWith(() => true)).toMatchObject({ flip: true, flaky: false });
    expect(await pairWith((nth) => nth === 0)).toMatchObject({ flip: false, flaky: true });
  });

  test("a model that negates exactly passes inversion wherever it is cut", async () => {
    const inversion = { rewrites: [{ find: "score", replace: "not" }], max_flip_rate: 0 };
    const backend = new CallableBackend(({ input }) =>
      answer(input.startsWith("not") ? answer(scoreIn(input)).no : scoreIn(input)),
    );
    const report = await fuzz(cutAt(0.3, { properties: { inversion } }), { backend });
    expect(report.properties.summaries).toMatchObject([{ evaluated: 8, flips: 0 }]);
  });

  test.each([
    [undefined, 0.3],
    [0.3, 0.7],
    [0.3, undefined],
  ])("a report cut at %s and judged at %s is that of a fresh run", async (from, to) => {
    const audit = { protected: ["sex"], min_group_size: 1, only: ["disparate_impact"] };
    const sections = { properties, audit, fuzz: { confirm_repeats: 2 }, requirements: { min_accuracy: 0.9 } };
    const contract = cutAt(to, sections);
    const fresh = await fuzz(contract);
    const judged = await loadReport(await fuzz(cutAt(from, sections)), { contract });
    const shards = [1, 2].map((index) => fuzz(cutAt(from, sections), { shard: { index, count: 2 } }));
    const merged = await runMerge(await Promise.all(shards), { contract });
    for (const report of [judged, merged]) {
      expect(await loadReport(report)).toEqual(report);
      expect(report.checks).toEqual(fresh.checks);
      expect(report.findings).toEqual(fresh.findings);
      expect(report.metrics.classification).toEqual(fresh.metrics.classification);
      expect(flipped(report)).toEqual(flipped(fresh));
    }
  });

  test("injections that demand what a new threshold selects anyway prove nothing", async () => {
    const sections = { properties: { injection: { max_flip_rate: 0 } } };
    const report = await run(cutAt(undefined, sections), { mode: "fuzz" });
    expect(report.status).toBe("pass");
    expect((await loadReport(report, { contract: cutAt(0.55, sections) })).status).toBe("pass");
    const judged = await loadReport(report, { contract: cutAt(0.3, sections) });
    expect(judged.checks[0]).toMatchObject({ status: "fail", message: expect.stringContaining("selected anyway") });
    expect((await loadReport(judged, { contract: cutAt(undefined, sections) })).checks).toEqual(report.checks);
  });
});

describe("the audit of a test", () => {
  class Seen extends BaseCheck {
    name = "seen";
    category = "validation";
    async run({ predicted, decide }) {
      const live = await decide("score 0.4");
      return [this.result("OK", `${predicted.map((label) => label[0]).join("")} ${live.selected}`)];
    }
  }

  test.each([
    [0.3, undefined, "yyyyyynn yes"],
    [0.3, { only: ["seen"] }, "yyyyyynn yes"],
    [0.3, { only: ["seen"], positive: "no" }, "yyyyyynn yes"],
    [0.3, { only: ["seen"], threshold: 0.5 }, "yyynnnnn no"],
    [undefined, { only: ["seen"], threshold: 0.3 }, "yyyyyynn yes"],
    [undefined, { only: ["seen"], threshold: 0.3, positive: "no" }, "ynnnnnnn no"],
  ])("with the decision at %s and the audit %j, a check sees %s", async (threshold, audit, detail) => {
    const report = await run(cutAt(threshold, { audit }), { checks: [new Seen()] });
    expect(report.findings).toMatchObject([{ detail }]);
    expect(selectedOf(report)).toBe(threshold ? "yyyyyynn" : "yyynnnnn");
  });

  test("a choice is cut only when the audit names its positive label, and otherwise says so", async () => {
    async function seenWith(audit) {
      const notices = [];
      const decision = { name: "d", type: "choice", options: ["no", "yes"] };
      const contract = { schema_version: "0.1", decision, audit: { only: ["seen"], threshold: 0.3, ...audit } };
      const { findings } = await run(contract, { checks: [new Seen()], onNotice: (text) => notices.push(text) });
      return [findings[0].detail, ...notices];
    }
    expect(await seenWith({ positive: "yes" })).toEqual(["yyyyyynn yes"]);
    expect(await seenWith({})).toEqual(["yyynnnnn no", expect.stringContaining("audit.threshold is not used")]);
  });

  test("a report that stored an audit's threshold without applying it is mended by its own contract", async () => {
    const audit = { protected: ["sex"], min_group_size: 1, only: ["disparate_impact"] };
    const contract = cutAt(undefined, { audit: { ...audit, threshold: 0.3 } });
    const uncut = await run(cutAt(undefined, { audit }));
    const { findings } = await loadReport({ ...uncut, audit: { ...uncut.audit, threshold: 0.3 } }, { contract });
    expect(findings).toEqual((await run(contract)).findings);
    expect(findings).not.toEqual(uncut.findings);
  });

  test("a risk that a plugin found by asking the model outlives a new threshold", async () => {
    const at = folder({
      "node_modules/live/package.json": {
        name: "live",
        version: "1.0.0",
        type: "module",
        decguard: { checks: { live: "./index.js" } },
      },
      "node_modules/live/index.js": `export default class {
        name = "live";
        category = "validation";
        blocking = true;
        async run({ decide }) {
          await decide?.("score 0.4");
          return [{ flag: decide ? "LIVE_RISK" : "NOT_APPLICABLE", detail: "It asks the model." }];
        }
      }`,
      "package.json": { dependencies: { live: "1.0.0" } },
    });
    const sections = { audit: { only: ["live"] } };
    const report = await run(cutAt(0.3, sections), { baseDir: at() });
    const judged = await loadReport(report, { contract: cutAt(0.7, sections), baseDir: at() });
    expect(judged).toMatchObject({
      exit_code: 1,
      findings: [{ flag: "LIVE_RISK", detail: expect.stringContaining("another threshold") }],
    });
  });

  test("the pass of a check that cannot run again does not carry over to another threshold", async () => {
    const report = await run(cutAt(0.3), { checks: [new Seen()] });
    expect((await loadReport(report, { contract: cutAt(0.3) })).status).toBe("pass");
    const judged = await loadReport(report, { contract: cutAt(0.7) });
    expect(judged).toMatchObject({ status: "warn", findings: [{ flag: "UNCERTAIN" }] });
  });
});

describe("diff", () => {
  test("runs with different thresholds keep them, whatever the contract says", async () => {
    const runs = [await run(cutAt(0.3)), await run(cutAt(0.7))];
    for (const contract of [undefined, cutAt(0.7), cutAt(undefined)]) {
      const diff = await runDiff(...runs, { contract });
      expect(diff.metrics.accuracy).toMatchObject({ baseline: 1, candidate: 0.5 });
      expect(await textOf(diff)).toContain("decision.threshold differs");
    }
  });

  test("runs with the same one are compared at the contract's, which a stored diff cannot change", async () => {
    const runs = [await run(cutAt(undefined)), await run(cutAt(undefined), { backend: model(() => -0.08) })];
    const plain = await runDiff(...runs);
    const cut = await runDiff(...runs, { contract: cutAt(0.3) });
    expect([plain.counts.flipped, cut.counts.flipped]).toEqual([0, 2]);
    expect((await loadReport(cut, { contract: cutAt(0.3) })).counts).toEqual(cut.counts);
    await expect(loadReport(plain, { contract: cutAt(0.3) })).rejects.toThrow("another decision.threshold");
    await expect(loadReport(cut, { contract: cutAt(undefined) })).rejects.toThrow("another decision.threshold");
  });
});

describe("logs", () => {
  const check = (contract, text, options = {}) =>
    runCheck(contract, { dataset: folder({ "log.csv": text })("log.csv"), ...options });

  test.each([
    [0.3, 0.7, "decision.threshold 0.3, not 0.7"],
    [undefined, 0.7, "decision.threshold unset, not 0.7"],
    [0.3, undefined, "decision.threshold 0.3, not unset"],
  ])("tallies cut at %s are refused at %s", async (counted, wanted, message) => {
    const contract = cutAt(wanted);
    const report = await check(cutAt(counted), table());
    await expect(loadReport(report, { contract })).rejects.toThrow(message);
    await expect(check(contract, table(), { baseline: report })).rejects.toThrow(message);
    const parts = [
      await check(contract, table(), { partial: true }),
      await check(cutAt(counted), table(), { partial: true }),
    ];
    await expect(runMerge(parts, { contract })).rejects.toThrow(message);
  });

  test("a test report as the baseline is cut where the records are", async () => {
    const report = await check(cutAt(0.3), table(), { baseline: await run(cutAt(0.7)) });
    expect(report.drift).toMatchObject({ label_tv_distance: 0, accuracy_drop: 0 });
    expect(await loadReport(report)).toEqual(report);
  });

  test("a baseline's records count as they were logged under an earlier threshold", async () => {
    const log = (selected) => `p_yes,selected,outcome\n0.3,${selected},no\n0.3,${selected},no`;
    const baseline = folder({ "last.csv": log("no") })("last.csv");
    const contract = cutAt(0.2, { production: { requirements: { max_accuracy_drop: 0.02 } } });
    const report = await check(contract, log("yes"), { baseline });
    expect(report).toMatchObject({ status: "fail", drift: { accuracy_drop: 1 } });
    expect(await loadReport(report)).toEqual(report);
    await expect(check(contract, log("no"), { baseline })).rejects.toThrow("above the decision.threshold");
  });

  test("the view says that a threshold was applied only where there were probabilities to cut", async () => {
    const partial = cutAt(0.2, { production: { answers: "confidence" } });
    const text = await textOf(await check(partial, "selected,confidence,outcome\nno,0.7,no"));
    expect(text).toContain("decision.threshold is not applied");
    expect(text).not.toContain("is selected from");
    expect(await textOf(await check(cutAt(0.2), table()))).toContain("yes is selected from a probability of 0.2 up");
  });

  test("a logged answer must follow the threshold, unless rounding could have tipped it", async () => {
    const log = (...rows) => ["p_yes,selected,outcome", ...rows].join("\n");
    const cautious = log("0.9,yes,yes", "0.6,no,yes", "0.8,no,no", "0.7995,yes,no");
    await expect(check(cutAt(undefined), cautious)).rejects.toThrow(/:3.*"yes" has 0\.6; .*set decision\.threshold/);
    expect((await check(cutAt(0.8), cautious)).metrics.outcomes.accuracy).toBe(0.5);
    await expect(check(cutAt(0.8), log("0.6,yes,yes"))).rejects.toThrow("below the decision.threshold of 0.8");
    await expect(check(cutAt(0.8), log("0.81,no,yes"))).rejects.toThrow("above the decision.threshold of 0.8");
  });

  test.each(["y_pred", "Prediction"])("an answer in a column named %s is not passed over", async (name) => {
    const log = [`p_yes,${name},outcome`, "0.9,yes,yes", "0.6,no,yes", "0.7,no,yes", "0.1,no,no"].join("\n");
    const accuracyUnder = async (...settings) => (await check(cutAt(...settings), log)).metrics.outcomes.accuracy;
    await expect(accuracyUnder(undefined)).rejects.toThrow(
      /:3.*is "no", but the probabilities select "yes"; .*selected/,
    );
    expect(await accuracyUnder(0.8)).toBe(0.5);
    expect(await accuracyUnder(0.8, { production: { columns: { selected: name } } })).toBe(0.5);
    expect(await accuracyUnder(undefined, { production: { ignore_fields: [name] } })).toBe(1);
    expect(await accuracyUnder(undefined, { production: { segments: [name] } })).toBe(1);
    const scores = `p_yes,${name},outcome\n0.6,0.6,yes\n0.3,,no`;
    expect((await check(cutAt(undefined), scores)).metrics.outcomes.accuracy).toBe(1);
  });

  test("the positive label's column alone gives what both columns give", async () => {
    const both = await check(
      cutAt(undefined),
      table("p_yes,p_no", (p) => `${p},${answer(p).no}`),
    );
    expect((await check(cutAt(undefined), table())).tallies).toEqual(both.tallies);
  });

  test.each([
    ["p_no,outcome\n0.2,yes", 'no column "p_yes"'],
    ["p_yes,outcome\n1.2,yes", /p_yes.*1\.2/],
    ["p_yes,outcome\n-0.2,yes", /"yes" is -0\.2/],
    ["p_yes,outcome\n,yes", "log.csv:2: no probabilities; give one for each label"],
    ["p_yes,p_no,outcome\n0.2,,yes", 'no probability for "no"'],
  ])("%j is refused", async (text, message) => {
    await expect(check(cutAt(undefined), text)).rejects.toThrow(message);
  });

  test("a choice of two still needs both columns", async () => {
    const contract = { schema_version: "0.1", decision: { name: "d", type: "choice", options: ["yes", "no"] } };
    await expect(check(contract, table())).rejects.toThrow('no column "p_no"');
  });
});
