// How often `decguard check` reports a change in a steady log, and how often it finds and dates a real one.
//   node tools/bench/changes.js [--logs 100]
import { parseArgs } from "node:util";
import { alarmRate, BROKEN, power, STEADY } from "../../packages/production/test/shifts.js";

const { values: flags } = parseArgs({ options: { logs: { type: "string", default: "100" } } });
const logs = Number(flags.logs);
const percent = (share) => `${(share * 100).toFixed(1)}%`;

for (const [name, options] of Object.entries(BROKEN)) {
  const rate = power(options, logs);
  console.log(`A fall of 30 points ${name}: found and dated in ${percent(rate)}`);
  if (rate < 0.9) process.exitCode = 1;
}
for (const [name, options] of Object.entries(STEADY)) {
  const rate = alarmRate(options, logs);
  console.log(`Steady, ${name}: a change in ${percent(rate)}`);
  if (rate > 0.05) process.exitCode = 1;
}
