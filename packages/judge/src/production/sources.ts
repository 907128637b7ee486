import { listOf, UNEQUAL_WEIGHTS } from "@decguard/contracts/internal";
import { counted } from "@decguard/metrics/internal/figures";
import { describeOverlap, isOwnBaseline, overlapsIn, unreadFiles } from "@decguard/production/internal";
import type { Check } from "../documents/check.js";
import type { ProductionEvidence } from "../documents/production.js";
import { answerCaveatChecks } from "../gates/caveats.js";
import { warning } from "../gates/plain-checks.js";

const MOST_NAMED = 5;

/** Warns of records that may have been missed or counted twice, and of a baseline that misleads. */
export function sourceChecks({ dataset, baseline, outcome_join: join, tallies }: ProductionEvidence): Check[] {
  return [
    ...unreadCheck("unread_files", unreadFiles(dataset)),
    ...(baseline ? baselineChecks(baseline) : []),
    ...repeatCheck(dataset.files),
    ...(baseline && baseline.kind !== "test_report" && isOwnBaseline(tallies, baseline.tallies)
      ? [ownBaselineCheck()]
      : []),
    ...(join?.n_joined === 0 && !join.sample?.records.length ? [unjoinedCheck(join.paths)] : []),
  ];
}

function baselineChecks(baseline: NonNullable<ProductionEvidence["baseline"]>): Check[] {
  const { unread_files = [], unequal_weights } = baseline;
  const checks = [...unreadCheck("baseline.unread_files", unread_files), ...answerCaveatChecks(baseline, "baseline")];
  // Such a sample favours the answers that the model was unsure of, and beside those a worse model shows no drop.
  if (unequal_weights) checks.push(warning("baseline.fair_sample", `the baseline: ${UNEQUAL_WEIGHTS}`));
  return checks;
}

function unreadCheck(gate: string, paths: string[]): Check[] {
  if (paths.length === 0) return [];
  const finding = `${counted(paths.length, "file")} may hold records and went unread: ${listOf(paths, MOST_NAMED)}`;
  const advice = "name a log like app.jsonl or app.csv, and move other files out of the folder";
  return [warning(gate, `${finding}; ${advice}`)];
}

function repeatCheck(files: ProductionEvidence["dataset"]["files"]): Check[] {
  const repeats = new Map<unknown, string>();
  for (const overlap of overlapsIn(files)) {
    if (!repeats.has(overlap.file)) repeats.set(overlap.file, describeOverlap(overlap));
  }
  if (repeats.size === 0) return [];
  const finding = listOf([...repeats.values()], MOST_NAMED);
  return [warning("repeated_files", `${finding}, so those records count twice; leave a copy out`)];
}

function ownBaselineCheck(): Check {
  const finding = "the baseline has exactly the answers of the records that are checked, so no drift can show";
  return warning("baseline.same_records", `${finding}; give the records or the report of an earlier period`);
}

function unjoinedCheck(paths: string[]): Check {
  const finding = `no outcome in ${listOf(paths, MOST_NAMED)} has the id of a record that was counted`;
  return warning("outcomes", `${finding}, so no gate saw them; ids must agree in letter case too`);
}
