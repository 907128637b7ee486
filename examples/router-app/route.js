// Routes a model's answers by the tickets policy, and logs each decision for `decguard check`.
//
//   node route.js < answers.jsonl > decisions.jsonl
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { createPolicy } from "@decguard/policy";

const policy = createPolicy(JSON.parse(readFileSync(new URL("policy.json", import.meta.url), "utf8")));

const QUEUES = {
  accept: ({ selected }) => selected,
  human_review: ({ selected }) => `review (probably ${selected})`,
  abstain: () => "general",
};

for await (const line of createInterface({ input: process.stdin })) {
  if (line.trim() === "") continue;
  try {
    // In a service, `probabilities` is what your model has just answered.
    const { id, channel, probabilities } = JSON.parse(line);
    const route = policy.route(probabilities);
    console.error(`${id} → ${QUEUES[route.action](route)}`);
    console.log(JSON.stringify(policy.record(probabilities, { id, metadata: { channel } })));
  } catch (error) {
    // The policy throws on a bad answer and never guesses. The other tickets go on.
    console.error(`not routed: ${error.message}`);
    process.exitCode = 1;
  }
}
