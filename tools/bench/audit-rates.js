// How often the default audit blocks a true model, and how often each check finds a planted fault.
//   node tools/bench/audit-rates.js [--times 1] [--only TEXT]
import { parseArgs } from "node:util";
import { FAULTS, isBlocked, isFound, isRisk, SOUND, simulate } from "../../packages/audit/test/scenarios.js";

const MOST_BLOCKED = 0.05;
const LEAST_FOUND = 0.9;

const options = { times: { type: "string", default: "1" }, only: { type: "string", default: "" } };
const { values: flags } = parseArgs({ options });
/** Large tables cost more and vary less, so each scenario gets about as many rows in all. */
const datasetsOf = ({ rows, datasets = Infinity }, most) =>
  Number(flags.times) * Math.max(20, Math.min(most, datasets, Math.round((1000 * most) / rows)));
const titleOf = ({ check = "sound", name, rows }) => `${check}: ${name}, ${rows} rows`;
const selected = (scenarios) => scenarios.filter((scenario) => titleOf(scenario).includes(flags.only));
const shareOf = (reports, counts) => reports.filter(counts).length / reports.length;
const percent = (share) => `${(share * 100).toFixed(1)}%`;

for (const scenario of selected(SOUND)) {
  const reports = await simulate(scenario, datasetsOf(scenario, 200));
  const blocked = shareOf(reports, isBlocked);
  const doubts = (finding) => finding.flag === "UNCERTAIN" && finding.blocking;
  const doubted = shareOf(reports, ({ findings }) => findings.some(doubts));
  const flagged = shareOf(reports, isFound);
  const noted = reports.flatMap(({ findings }) => findings.filter((finding) => isRisk(finding) || doubts(finding)));
  const causes = noted.map(({ check, flag }) => (flag === "UNCERTAIN" ? `${check} uncertain` : check));
  console.log(
    `${titleOf(scenario)}, ${reports.length} datasets: blocked ${percent(blocked)}, any risk ${percent(flagged)}, a blocking check uncertain ${percent(doubted)}`,
    [...new Set(causes)].map((cause) => `[${cause}: ${causes.filter((other) => other === cause).length}]`).join(" "),
  );
  if (blocked > MOST_BLOCKED) process.exitCode = 1;
}

for (const scenario of selected(FAULTS)) {
  const reports = await simulate(scenario, datasetsOf(scenario, 100));
  const found = shareOf(reports, isFound);
  console.log(`${titleOf(scenario)}, ${reports.length} datasets: found ${percent(found)}`);
  if (found < LEAST_FOUND) process.exitCode = 1;
}
