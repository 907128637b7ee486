// What a model call costs in a fuzz run beside a golden run, on the mock backend, where all the cost is DecGuard's.
//   node tools/bench/fuzz-overhead.js [--cases 10000] [--rounds 5]
import { parseArgs } from "node:util";
import { createBackend, Runner } from "../../packages/backends/dist/internal.js";
import { loadContract } from "../../packages/contracts/dist/internal.js";
import { runProperties } from "../../packages/fuzz/dist/internal.js";

const { values: flags } = parseArgs({
  options: { cases: { type: "string", default: "10000" }, rounds: { type: "string", default: "5" } },
});
const NAMES = ["option_order", "label_format", "irrelevant_context", "whitespace", "typo", "letter_case"];
const { contract, decision, baseDir } = await loadContract({
  schema_version: "0.1",
  decision: { name: "team", type: "choice", options: ["billing", "shipping", "technical"] },
  backend: { provider: "mock" },
  properties: Object.fromEntries(NAMES.map((name) => [name, { max_flip_rate: 0, max_tv_distance: 0.1 }])),
});
const questions = Array.from({ length: Number(flags.cases) }, (_, index) => ({
  caseId: `t${index}`,
  input: `I was charged twice for order ${index}. Could you look into it and send the money back?`,
}));

/** Microseconds of processor time, in all threads, for each call that `work` makes through a new runner, and what it returns. */
async function perCall(askOnce, work) {
  const backend = await createBackend(contract.backend, { name: "default", decision, baseDir });
  const runner = new Runner(backend, { decision, evaluation: contract.evaluation, askOnce });
  const start = process.cpuUsage();
  const value = await work(runner);
  const { user, system } = process.cpuUsage(start);
  await runner.close();
  return [(user + system) / runner.counts.asked, value];
}

const rounds = [];
for (let round = 0; round < Number(flags.rounds); round++) {
  const [golden, answers] = await perCall(false, (runner) => runner.askAll(questions));
  const cases = questions.map(({ caseId, input }, index) => ({ case_id: caseId, input, ...answers[index] }));
  const [fuzz] = await perCall(true, (asker) =>
    runProperties({ ...contract, decision, baseDir, cases, asker, capabilities: asker.capabilities }),
  );
  rounds.push({ "golden µs": +golden.toFixed(1), "fuzz µs": +fuzz.toFixed(1), ratio: +(fuzz / golden).toFixed(2) });
}
console.table(rounds);
