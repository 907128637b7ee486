import { randomStream } from "@decguard/metrics/internal";
import { createPolicy } from "@decguard/policy";
import { CallableBackend } from "@decguard/sdk";
import { answer, simulatedCase } from "../../packages/metrics/test/models.js";

export const DECISIONS = {
  noul: { name: "fraud", type: "noul", labels: ["yes", "no"] },
  choice: { name: "team", type: "choice", options: ["a", "b", "c"] },
  score: { name: "stars", type: "score", levels: ["1", "2", "3", "10"] },
};

export const POLICY = {
  routes: [
    { when: { confidence_gte: 0.85 }, action: "accept" },
    { when: { confidence_gte: 0.65 }, action: "fallback", backend: "large" },
    { action: "human_review" },
  ],
};

/** One simulated model's predictions, as a golden run, as a log and as the text of an audit table. */
export function predictions(decision, { count = 300, noise = 0 } = {}) {
  const labels = decision.labels ?? decision.options ?? decision.levels;
  const [cases, answers] = [randomStream("cases", decision.name), randomStream("answers", noise)];
  const policy = createPolicy({ decision, policy: POLICY });
  const rows = Array.from({ length: count }, (_, n) => {
    const { expected, logits } = simulatedCase(cases, { priors: labels.map((_, label) => label + 1), skill: 1.2 });
    const { distribution } = answer(answers, logits, { sharpness: 1.5, noise });
    const probabilities = Object.fromEntries(labels.map((label, position) => [label, distribution[position]]));
    const metadata = { channel: n % 3 ? "web" : "app" };
    return { id: `c${n}`, probabilities, expected: labels[expected], metadata, cost: (1 + (n % 7) + noise) / 1000 };
  });
  const byId = new Map(rows.map((row) => [row.id, row]));
  return {
    dataset: rows.map(({ id, expected, metadata }) => ({ id, input: `text ${id}`, expected, metadata })),
    backend: new CallableBackend(({ caseId }) => {
      const { probabilities, cost } = byId.get(caseId);
      return { probabilities, metadata: { usage: { cost } } };
    }),
    log: rows.map(({ probabilities, expected, metadata, cost }) =>
      policy.record(probabilities, { outcome: expected, metadata, cost, latency_ms: 10 }),
    ),
    table: [
      ["truth", "answer", ...labels.map((label) => `p_${label}`)],
      ...rows.map(({ probabilities, expected }) => [
        expected,
        policy.route(probabilities).selected,
        ...labels.map((label) => probabilities[label]),
      ]),
    ].join("\n"),
  };
}
