import { randomStream } from "@decguard/metrics/internal";
import { createPolicy } from "@decguard/policy";
import { CallableBackend, exportPolicy, loadReport, runCompare, runTest } from "@decguard/sdk";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { folder } from "../../../test/support/folder.js";
import { checkOf, leaning, view } from "../../../test/support/models.js";

const N = 1200;
const LABELS = ["yes", "no"];
const dataset = Array.from({ length: N }, (_, n) => ({ id: `c${n}`, input: `text ${n}`, expected: LABELS[n % 2] }));
const COSTS = { small: 0.0001, "007": 0.001, large: 0.01 };

const contractWith = (lines = "", decision = "") =>
  parse(`schema_version: "0.1"
decision: { name: demo, type: noul${decision} }
backends: { small: { provider: mock }, "007": { provider: mock }, large: { provider: mock } }
${lines}`);

/** A model whose confidences tie, that is wrong more often the less sure it is, and that fails on 1 case in 50. */
function run(name, weakness, { answers, contract = contractWith() } = {}) {
  const backend = new CallableBackend(
    ({ caseId }) => {
      const random = randomStream(name, caseId);
      if (random.next() < 0.02) throw new Error("no answer");
      const doubt = Math.floor(random.next() * 97) / 97;
      const selected = LABELS[(Number(caseId.slice(1)) + Number(random.next() < weakness * doubt ** 2)) % 2];
      const confidence = 1 - doubt / 2.1;
      const metadata = { usage: { cost: COSTS[name] } };
      if (answers === "label") return { selected, metadata };
      if (answers === "confidence") return { selected, confidence, metadata };
      return { probabilities: leaning(selected, confidence, LABELS), metadata };
    },
    { name, answers },
  );
  return runTest(contract, { dataset, backend });
}

const reports = { large: await run("large", 0.1), small: await run("small", 0.6), "007": await run("007", 0.3) };

/** What an application does with the exported policy. A call that fails leaves the case to a person. */
async function serve(contract, runs, first, second) {
  const policy = createPolicy(JSON.parse((await exportPolicy(contract, { backend: first })).text));
  const served = { accepted: 0, wrong: 0, sentOn: 0 };
  for (const [n, { expected, result }] of runs[first].results.entries()) {
    let route = result && policy.route(result.probabilities);
    if (route?.action === "fallback") {
      expect(route.backend).toBe(second);
      served.sentOn++;
      const answer = runs[second].results[n].result;
      route = answer && policy.afterFallback.route(answer.probabilities);
    }
    if (route?.action !== "accept") continue;
    served.accepted++;
    if (route.selected !== expected) served.wrong++;
  }
  return served;
}

/** The policies of the Markdown view, in the order of the rows that they are for. */
async function printed(found) {
  const snippets = [...(await view(found, "markdown")).matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
  const rows = [...found.models, ...found.cascades].filter(({ policy }) => policy);
  const isLast = (row) => Number(Boolean(row.first && row.beaten_by));
  expect(snippets).toHaveLength(rows.length);
  return rows.sort((a, b) => isLast(a) - isLast(b) || b.accepted - a.accepted).map((row, n) => [row, snippets[n]]);
}

test("each printed policy, pasted and run by the runtime, does exactly what its row says", async () => {
  const stored = JSON.stringify(await runCompare(Object.values(reports), { maxError: 0.05 }));
  const found = await loadReport(JSON.parse(stored));
  expect(found.cascades.map(({ first, second }) => `${first} ${second}`)).toEqual([
    "small 007",
    "small large",
    "007 large",
  ]);
  const rows = await printed(found);
  expect(rows).toHaveLength(6);
  expect(found.cascades.some(({ second_threshold }) => second_threshold > 0)).toBe(true);
  for (const [row, snippet] of rows) {
    const { first = row.name, second } = row;
    const contract = contractWith(snippet);
    const { accepted, wrong, sentOn } = await serve(contract, reports, first, second);
    expect({ coverage: accepted / N, wrong }).toEqual({ coverage: row.coverage, wrong: row.wrong });
    expect(sentOn / N).toBe(row.fallback_rate ?? 0);
    expect(row.cost_per_1000).toBeCloseTo(1000 * (COSTS[first] + (sentOn / N) * (COSTS[second] ?? 0)), 9);

    const others = Object.values(reports).filter((report) => report !== reports[first]);
    const { contract_policy } = await runCompare([reports[first], ...others], { contract });
    expect(contract_policy).toMatchObject({
      first,
      accepted,
      wrong,
      sent_on: sentOn,
      cost_per_1000: row.cost_per_1000,
    });
  }
});

const CALIBRATION = `calibration:
  default: { temperature: 9 }
  small: { temperature: 2, bias: 0.3 }
  large: { temperature: 0.5, bias: -0.2 }
`;

test("under a contract's calibration, each stage has its own, as in the exported policy", async () => {
  const runs = [reports.small, reports.large];
  const raw = await runCompare(runs, { maxError: 0.03 });
  const found = await runCompare(runs, { maxError: 0.03, contract: contractWith(CALIBRATION) });
  expect(found.cascades[0].first_threshold).not.toBe(raw.cascades[0].first_threshold);
  expect(await view(raw)).toContain("routes: # certified for small, not calibrated");
  expect(await view(found)).toContain(
    "after_fallback: # certified for large, calibrated with temperature 0.5, bias -0.2",
  );
  for (const [row, snippet] of await printed(found)) {
    const { first = row.name, second } = row;
    const contract = contractWith(CALIBRATION + snippet);
    const { accepted, wrong, sentOn } = await serve(contract, reports, first, second);
    expect(row).toMatchObject({ accepted, wrong });
    const { contract_policy } = await runCompare(first === "small" ? runs : runs.toReversed(), { contract });
    expect(contract_policy).toMatchObject({ accepted, wrong, sent_on: sentOn });
  }
});

test("a report keeps the calibration that it was made with, unless a contract is given", async () => {
  const contract = contractWith("calibration: { default: { temperature: 3 } }");
  const runs = [await run("small", 0.6, { contract }), reports.large];
  const raw = await runCompare([reports.small, reports.large], { maxError: 0.05 });
  const kept = await runCompare(runs, { maxError: 0.05 });
  expect(kept.models[0].threshold).toBeLessThan(raw.models[0].threshold);
  expect(await view(kept)).toContain("small is calibrated: temperature 3");
  expect((await runCompare(runs, { maxError: 0.05, contract: contractWith() })).cascades).toEqual(raw.cascades);
});

test("a cascade automates far more than the cheap model, for less than the dear one", async () => {
  const found = await runCompare([reports.large, reports.small], { maxError: 0.07 });
  const [[large, small], [cascade]] = [found.models, found.cascades];
  expect(cascade.coverage).toBeGreaterThan(0.95);
  expect(small.coverage).toBeLessThan(0.6);
  expect(cascade.cost_per_1000).toBeLessThan(0.65 * large.cost_per_1000);
  const shown = Number(/small → large +([\d.]+) →/.exec(await view(found))[1]);
  expect(shown - cascade.first_threshold).toBeGreaterThanOrEqual(0);
  expect(shown - cascade.first_threshold).toBeLessThan(0.001);
});

test("a model that gives only a label can be the second stage, and not the first", async () => {
  const large = await run("large", 0.06, { answers: "label" });
  const found = await runCompare([await run("small", 0.6, { answers: "confidence" }), large], { maxError: 0.06 });
  expect(found.models[1]).toMatchObject({ ece: null, threshold: null, policy: { routes: [{ action: "accept" }] } });
  const [cascade] = found.cascades;
  expect(cascade).toMatchObject({ second_threshold: null, policy: { after_fallback: [{ action: "accept" }] } });
  expect(cascade.coverage).toBeGreaterThan(0.95);
  expect(cascade.fallback_rate).toBeLessThan(0.7);

  const reversed = await runCompare([await run("small", 0.6, { answers: "label" }), reports.large], { maxError: 0.06 });
  expect(reversed).toMatchObject({ cascades: [], models: [{ coverage: 0, policy: null }, {}] });
  expect(await view(reversed)).toContain("No cascade was tried for 1 pair");
});

test("runs that are cut at different thresholds make a cascade only under a contract's", async () => {
  const contract = contractWith("", ", threshold: 0.4");
  const runs = [await run("small", 0.6, { contract }), reports.large];
  expect((await runCompare(runs, { maxError: 0.1 })).cascades).toEqual([]);
  const found = await runCompare(runs, { maxError: 0.1, contract });
  const [row, snippet] = (await printed(found)).find(([{ first }]) => first);
  const served = await serve(
    contractWith(snippet, ", threshold: 0.4"),
    { small: runs[0], large: runs[1] },
    "small",
    "large",
  );
  expect(served).toMatchObject({ accepted: row.accepted, wrong: row.wrong });
});

const FALLING_BACK = `policy:
  routes:
    - { when: { probability_gte: { "no": 0.9 } }, action: abstain }
    - { when: { margin_gte: 0.2 }, action: accept }
    - { action: fallback, backend: large }
`;

test("the contract's own policy is followed to its end, and warns when it is wrong too often", async () => {
  const contract = contractWith(
    `${FALLING_BACK}  after_fallback: [{ when: { selected_in: ["yes"] }, action: accept }, { action: abstain }]`,
  );
  const found = await runCompare([reports.large, reports.small], { contract, maxError: 0.05 });
  const { accepted, wrong, sentOn } = await serve(contract, reports, "small", "large");
  expect(found.contract_policy).toMatchObject({
    first: "small",
    coverage: accepted / N,
    wrong,
    fallback_rate: sentOn / N,
  });
  expect(checkOf(found, "policy").status).toBe("warn");
  expect(found.cascades).toEqual((await runCompare([reports.large, reports.small], { maxError: 0.05 })).cascades);

  const open = await runCompare([reports.large, reports.small], { contract: contractWith(FALLING_BACK) });
  expect(open.contract_policy.accepted).toBeGreaterThan(accepted);
  expect(await view(open)).toContain("every answer of the fallback counts as accepted");
});

test("a policy that the reports cannot follow is refused", async () => {
  const contract = contractWith(FALLING_BACK);
  await expect(runCompare([reports.small, reports["007"]], { contract })).rejects.toThrow("falls back to large");
  const vague = await run("small", 0.6, { answers: "confidence" });
  await expect(runCompare([vague, reports.large], { contract })).rejects.toThrow("needs a probability for every label");
});

test("reports of the default backend stand for the backends that their files are named after", async () => {
  const text = JSON.stringify(await run("default", 0.2));
  const at = folder({ "large.json": text, "mine.json": text });
  const found = await runCompare([at("large.json"), at("mine.json")], { contract: contractWith(FALLING_BACK) });
  expect(found.contract_policy).toMatchObject({ first: "default", fallbacks: ["large"] });
});
