import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { loadContract } from "@decguard/contracts/internal";
import { expect, test } from "vitest";

const example = (path) => fileURLToPath(new URL(`../../../examples/${path}`, import.meta.url));
const answers = readFileSync(example("router-app/answers.jsonl"), "utf8");
const run = (input) => spawnSync(process.execPath, [example("router-app/route.js")], { input, encoding: "utf8" });

test("the example application routes each answer and logs its record", () => {
  const { status, stdout, stderr } = run(answers);
  expect(status).toBe(0);
  expect(stderr).toBe(
    "t001 → billing\nt002 → shipping\nt013 → account\nt091 → general\nt092 → review (probably shipping)\n",
  );
  const records = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(records.map(({ action }) => action)).toEqual(["accept", "accept", "accept", "abstain", "human_review"]);
  expect(records[0]).toMatchObject({
    id: "t001",
    decision: "ticket_team",
    confidence: 0.9174,
    metadata: { channel: "email" },
  });
});

test("a bad answer is reported and not logged, and the rest go on", () => {
  const { status, stdout, stderr } = run(`{"id": "x", "probabilities": {"billing": 1}}\n${answers}`);
  expect(status).toBe(1);
  expect(stderr).toContain('not routed: ticket_team: no probability for "shipping"');
  expect(stdout.trim().split("\n")).toHaveLength(5);
});

test("its policy is the tickets contract's", async () => {
  const { decision, evaluation, policy } = (await loadContract(example("tickets/decguard.yaml"))).contract;
  expect(JSON.parse(readFileSync(example("router-app/policy.json"), "utf8"))).toEqual({
    policy_version: "1",
    decision: { name: decision.name, type: decision.type, options: decision.options },
    evaluation: { probability_tolerance: evaluation.probability_tolerance },
    policy,
  });
});
