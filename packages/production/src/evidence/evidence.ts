import { DecGuardError } from "@decguard/contracts";
import { optionName } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import { type LabelledSample, mergeSamples } from "../outcomes/labelled-sample.js";
import { everyPart } from "../tallies/kept-parts.js";
import { LogTally, type Tallies } from "../tallies/log-tally.js";
import { joinBadRecords } from "./bad-records.js";
import { otherSetting } from "./counted-under.js";
import { datasetOf, type ProductionDataset, unreadFiles } from "./dataset.js";
import { requireCountedOnce } from "./overlap.js";

export interface OutcomeJoin {
  paths: string[];
  /** Counted records that an outcome was joined to. */
  n_joined: number;
  /** Distinct ids with an outcome. Null for merged parts, which may have read the same ones. */
  n_outcomes: number | null;
  /** Those ids that no record has. Null for merged parts: what one did not match, another may have. */
  n_unmatched: number | null;
  /** Set when the outcomes have weights. The tallies then hold no outcome. */
  sample?: LabelledSample | undefined;
}

/** What reading a log leaves behind. It is plain JSON, and holds no record. */
export interface Evidence {
  dataset: ProductionDataset;
  outcome_join: OutcomeJoin | null;
  tallies: Tallies;
}

/** Adds up parts that `verifyEvidence` has passed. Their names are for messages. */
export function mergeEvidence(parts: readonly { name: string; evidence: Evidence }[]): Evidence {
  const [first] = parts;
  if (!first) throw new DecGuardError("usage", "no partial report to merge");
  if (parts.length === 1) return first.evidence;
  const { settings } = first.evidence.tallies;
  const sum = new LogTally(settings, everyPart(settings.decision));
  for (const { name, evidence } of parts) {
    const other = otherSetting(evidence.tallies.settings, settings);
    if (other !== undefined) {
      const advice = "count every part with the same contract and time range";
      throw new DecGuardError("report", `${name} was counted under ${other} as ${first.name} was; ${advice}`);
    }
    sum.merge(evidence.tallies);
  }
  requireCountedOnce(parts);
  requireOutcomesForAll(parts);
  const datasets = parts.map(({ evidence }) => evidence.dataset);
  return {
    dataset: datasetOf(
      datasets.flatMap(({ files }) => files),
      distinct(datasets.flatMap((dataset) => dataset.skipped_files)),
      distinct(datasets.flatMap(unreadFiles)),
      joinBadRecords(datasets.map((dataset) => dataset.bad_records)),
    ),
    outcome_join: mergeJoins(parts),
    tallies: sum.toJSON(),
  };
}

/** A part that was not given the outcomes would leave its records out of every figure that needs one. */
function requireOutcomesForAll(parts: readonly { name: string; evidence: Evidence }[]): void {
  const joined = parts.find(({ evidence }) => evidence.outcome_join !== null);
  const unjoined = parts.find(({ evidence }) => evidence.outcome_join === null && lacksOutcomes(evidence.tallies));
  if (!joined || !unjoined) return;
  const difference = `${joined.name} was counted with ${optionName("outcomes")} and ${unjoined.name} without`;
  throw new DecGuardError("report", `${difference}, though it has records that lack one; give every part the outcomes`);
}

function lacksOutcomes({ overall }: Tallies): boolean {
  return sumOf(overall.calibration.filled.map((bin) => bin.count)) < overall.counts.total;
}

const distinct = (paths: string[]) => [...new Set(paths)];

function mergeJoins(parts: readonly { name: string; evidence: Evidence }[]): OutcomeJoin | null {
  const joins = parts.flatMap(({ evidence }) => evidence.outcome_join ?? []);
  const sample = mergeSamples(parts.map(({ name, evidence }) => ({ name, sample: evidence.outcome_join?.sample })));
  if (joins.length === 0) return null;
  const paths = distinct(joins.flatMap((join) => join.paths));
  return {
    paths,
    n_joined: sumOf(joins.map((join) => join.n_joined)),
    n_outcomes: null,
    n_unmatched: null,
    ...(sample && { sample }),
  };
}
