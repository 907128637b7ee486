// `policy.route`, with its validation, against json-rules-engine on the same three labels and three routes.
//   node tools/bench/all.js policy
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { createPolicy } from "../../packages/policy/dist/index.js";

const peers = process.env.DECGUARD_BENCH_PEERS;
if (!peers) throw new Error("set DECGUARD_BENCH_PEERS to a folder in which json-rules-engine is installed");
const { Engine } = createRequire(resolve(peers, "package.json"))("json-rules-engine");

const ROUNDS = 9;
const options = ["billing", "shipping", "technical"];
const policy = createPolicy({
  decision: { name: "ticket_team", type: "choice", options },
  policy: {
    routes: [
      { when: { confidence_gte: 0.9, selected_in: ["billing"] }, action: "accept" },
      { when: { confidence_gte: 0.7 }, action: "fallback", backend: "large" },
      { action: "human_review" },
    ],
  },
});

// The engine runs every rule, and reports the events in the order of their priority.
const atLeast = (value) => ({ fact: "confidence", operator: "greaterThanInclusive", value });
const rule = (priority, type, ...all) => ({ priority, conditions: { all }, event: { type } });
const engine = new Engine([
  rule(3, "accept", atLeast(0.9), { fact: "selected", operator: "in", value: ["billing"] }),
  rule(2, "fallback", atLeast(0.7)),
  rule(1, "human_review", atLeast(0)),
]);

// Parsed from JSON, as a model's answers are. The engine is handed the selected label, and validates nothing.
const cases = Array.from({ length: 1000 }, (_, n) => {
  const [selected, confidence] = [options[n % 3], 0.4 + (0.6 * ((n * 37) % 1000)) / 1000];
  const entries = options.map((label) => [label, label === selected ? confidence : (1 - confidence) / 2]);
  return { probabilities: JSON.parse(JSON.stringify(Object.fromEntries(entries))), facts: { selected, confidence } };
});

const ours = () => cases.map(({ probabilities }) => policy.route(probabilities).action);
async function theirs() {
  const actions = [];
  for (const { facts } of cases) actions.push((await engine.run(facts)).events[0].type);
  return actions;
}

async function nanosecondsPerDecision(routeAll, passes) {
  const start = performance.now();
  for (let pass = 0; pass < passes; pass++) await routeAll();
  return ((performance.now() - start) * 1e6) / (passes * cases.length);
}

assert.deepEqual(ours(), await theirs());
const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  const [route, peer] = [await nanosecondsPerDecision(ours, 1000), await nanosecondsPerDecision(theirs, 5)];
  rounds.push({ route, peer, ratio: peer / route });
}
const { route, peer, ratio } = rounds.sort((a, b) => a.ratio - b.ratio)[ROUNDS >> 1];
console.log(`policy.route       ${route.toFixed(0).padStart(7)} ns a decision`);
console.log(`json-rules-engine  ${peer.toFixed(0).padStart(7)} ns a decision`);
console.log(`${ratio.toFixed(0)} times as fast, in the median of ${ROUNDS} rounds (Node ${process.versions.node})`);
