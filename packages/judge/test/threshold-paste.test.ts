import { randomStream } from "@decguard/metrics/internal";
import { createPolicy } from "@decguard/policy";
import { CallableBackend, exportPolicy, loadReport, runTest, runThreshold } from "@decguard/sdk";
import { expect, test } from "vitest";
import { folder } from "../../../test/support/folder.js";
import { view } from "../../../test/support/models.js";

/** A contract file that ends in its decision, and a run of a fair model whose probabilities tie. It fails on 1 in 100. */
async function project(type, labels, { blindTo = undefined } = {}) {
  const key = type === "noul" ? "labels" : "options";
  const text = `schema_version: "0.1"\nbackend: { provider: mock }\ndecision:\n  name: demo\n  type: ${type}\n  ${key}: ${JSON.stringify(labels)}\n`;
  const random = randomStream("paste", type);
  const dataset = Array.from({ length: 900 }, (_, n) => {
    const expected = labels[n % labels.length];
    const weights = labels.map((label) =>
      label === blindTo ? 0 : 1 + Math.floor(random.next() * (label === expected ? 40 : 7)),
    );
    return { id: n, input: { weights, fails: n % 100 === 0 }, expected };
  });
  const backend = new CallableBackend(({ input: { weights, fails } }) => {
    if (fails) throw new Error("no answer");
    const sum = weights.reduce((a, b) => a + b);
    return Object.fromEntries(labels.map((label, position) => [label, weights[position] / sum]));
  });
  const run = (yaml) => runTest(folder({ "decguard.yaml": yaml })("decguard.yaml"), { dataset, backend });
  const report = await run(text);

  /** Certifies, pastes the printed lines at the end of the contract, and routes every answer by its export. */
  async function paste(options) {
    const found = await loadReport(JSON.parse(JSON.stringify(await runThreshold(report, options))));
    const [, snippet] = /```yaml\n(.*?)```/s.exec(await view(found, "markdown"));
    const pasted = text + snippet.replace(/^decision:\n/, "");
    const routes = snippet.startsWith("policy:") ? "" : "policy: { routes: [{ action: accept }] }";
    const { text: exported } = await exportPolicy(folder({ "decguard.yaml": pasted + routes })("decguard.yaml"));
    const policy = createPolicy(JSON.parse(exported));
    const answers = report.results.flatMap(({ expected, result }) =>
      result ? { expected, ...policy.route(result.probabilities) } : [],
    );
    return { found, snippet, answers, tested: await run(pasted) };
  }
  return { report, paste };
}

const ODD = ["007", 'say "no": #1', "__proto__"];

test.each([[{}], [{ selectedIn: ODD.slice(1) }], [{ perLabel: true }], [{ perLabel: true, selectedIn: ODD.slice(1) }]])(
  "the routes for %j accept exactly what was certified",
  async (options) => {
    const { found, answers, tested } = await (await project("choice", ODD)).paste({ maxError: 0.06, ...options });
    const accepted = answers.filter(({ action }) => action === "accept");
    expect(new Set(accepted.map(({ selected }) => selected)).size).toBeGreaterThan(1);
    expect(accepted.length).toBe(found.accepted);
    expect(accepted.length).toBeLessThan(answers.length);
    expect(accepted.filter(({ selected, expected }) => selected !== expected).length).toBe(found.errors);
    expect(tested.policy.routes.at(-1)).toEqual({ action: "human_review" });
    expect(await view(found)).toContain("keep your own last route unless it accepts");
    expect(Object.keys(found.per_label ?? {}).length).toBe(options.perLabel ? (options.selectedIn ?? ODD).length : 0);
    for (const [label, point] of Object.entries(found.per_label ?? {})) {
      expect(accepted.filter(({ selected }) => selected === label).length).toBe(point.accepted);
    }
  },
);

test("a label without a threshold gets no route, and a warning", async () => {
  const { paste, report } = await project("choice", ["a", "b", "c"], { blindTo: "c" });
  const { found, snippet } = await paste({ maxError: 0.2, perLabel: true });
  expect(found).toMatchObject({ status: "warn", exit_code: 0, per_label: { c: { threshold: null } } });
  expect(snippet).not.toContain('"c"');
  expect(await view(found)).toContain("c: too few cases, with 0 labelled answers");
  expect(await runThreshold(report, { maxError: 0.001, perLabel: true })).toMatchObject({ exit_code: 1, accepted: 0 });
});

test.each([
  ["noul", ["fraud", "fine"], undefined],
  ["noul", ["yes", "no"], "no"],
  ...ODD.map((label) => ["choice", ODD, label]),
])("the cut for a %s of %j and the label %s catches exactly what was certified", async (type, labels, label) => {
  const { found, snippet, answers } = await (await project(type, labels)).paste({ minRecall: 0.9, label });
  const wanted = label ?? labels[0];
  const taken = answers.filter(({ action, selected }) => (label ? action === "human_review" : selected === wanted));
  const cases = 900 / labels.length;
  expect(snippet).toContain(label ? "probability_gte" : `threshold: ${found.threshold}`);
  expect(found).toMatchObject({ status: "pass", accepted: taken.length, recall: { label: wanted, n_cases: cases } });
  expect(cases - taken.filter(({ expected }) => expected === wanted).length).toBe(found.errors);
  expect(found.error_upper_bound).toBeLessThanOrEqual(0.1);
  expect(await view(found, "html")).toContain("catches at least 90%");
});

test("a cut of 0 takes every answer, warns, and still pastes", async () => {
  const { paste } = await project("choice", ["a", "b", "c"], { blindTo: "c" });
  const { found, answers } = await paste({ minRecall: 0.9, label: "c" });
  expect(found).toMatchObject({ status: "warn", threshold: 0, coverage: 1, recall: { unanswered: 3 } });
  expect(new Set(answers.map(({ action }) => action))).toEqual(new Set(["human_review"]));
  expect(await view(found)).toContain("counted as missed: 3 cases of c");
});
