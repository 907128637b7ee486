import { CallableBackend } from "@decguard/backends";
import { Runner } from "@decguard/backends/internal";
import { loadContract, loadDataset } from "@decguard/contracts/internal";
import { countCalls, replayPairs, reviewParaphraser, runProperties } from "@decguard/fuzz/internal";
import { randomStream } from "@decguard/metrics/internal";
import { onTestFinished } from "vitest";

export const TEAMS = { name: "team", type: "choice", options: ["billing", "shipping", "technical"] };
export const YES_NO = { name: "eligible", type: "noul" };
export const RISK = { name: "risk", type: "score", levels: ["low", "medium", "high"] };

export const FIRST = [0.8, 0.15, 0.05];
export const SECOND = [0.1, 0.85, 0.05];
export const STRICT = { max_flip_rate: 0, max_tv_distance: 0.05 };

/** A model that gives the first label, unless `defect(input, decision)` holds. */
export const flipsWhen = (defect) => (input, decision) => (defect(input, decision) ? SECOND : FIRST);

/** Adds independent normal noise to each probability. It is seeded, and new at every call. */
export function noisy(model, deviation, seed = 0) {
  const calls = new Map();
  return (input, decision, caseId) => {
    const key = JSON.stringify([caseId, input, decision.labels]);
    calls.set(key, (calls.get(key) ?? 0) + 1);
    const random = randomStream(seed, key, calls.get(key));
    const normal = () => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
    const weights = model(input, decision).map((p) => Math.max(0, p + deviation * normal()));
    const total = weights.reduce((sum, weight) => sum + weight);
    return weights.map((weight) => weight / total);
  };
}

/** A real runner over `model`, which answers with a distribution in the contract's order. */
function runnerFor(model, { contract, decision }, calls, options) {
  const backend = new CallableBackend(async (request) => {
    calls.push(request);
    const { labels, positions } = request.decision;
    const distribution = await model(request.input, request.decision, request.caseId);
    return Object.fromEntries(labels.map((label, index) => [label, distribution[positions[index]]]));
  });
  const runner = new Runner(backend, { decision, evaluation: contract.evaluation, askOnce: true, ...options });
  onTestFinished(() => runner.close());
  return runner;
}

/** Loads a contract, answers its cases, and runs its properties. Shrinking is off unless `fuzz` turns it on. */
export async function fuzz({
  model = () => FIRST,
  inputs = [],
  cases = inputs.map((input, index) => ({ id: `t${index + 1}`, input })),
  decision = TEAMS,
  properties,
  fuzz = {},
  evaluation = {},
  baseDir = ".",
  journal = undefined,
  ...options
}) {
  const written = { schema_version: "0.1", decision, properties, evaluation, fuzz: { minimize: false, ...fuzz } };
  const loaded = await loadContract(written, { baseDir, owners: { paraphraser: reviewParaphraser } });
  const dataset = await loadDataset(loaded, cases);
  const calls = [];
  const asker = runnerFor(model, loaded, calls, { journal, signal: options.signal });
  const answers = await asker.askAll(dataset.cases.map(({ id, input }) => ({ caseId: id, input })));
  const answered = dataset.cases.map(({ id, ...rest }, index) => ({ case_id: id, ...rest, ...answers[index] }));
  calls.length = 0;

  const context = { decision: loaded.decision, cases: answered };
  const plan = { ...loaded.contract, ...context, baseDir, capabilities: asker.capabilities, ...options };
  const block = await runProperties({ ...plan, asker });
  await asker.close();
  return {
    block,
    context,
    calls,
    summary: block.summaries[0],
    count: () => countCalls(plan, dataset.cases),
    replay: (again = model, more = {}) =>
      replayPairs(more.block ?? block, { ...plan, asker: runnerFor(again, loaded, [], {}), ...more }),
  };
}

/** As a report would store and load it, without what the clock decides. */
export const stored = (value) => JSON.parse(JSON.stringify(value, (key, item) => (key === "latency_ms" ? 0 : item)));
