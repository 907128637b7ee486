import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, sha256 } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import { STDIN } from "./reading/sources.js";
import { otherSetting } from "./settings.js";
import { everyPart } from "./tallies/kept-parts.js";
import { LogTally, type Tallies } from "./tallies/log-tally.js";

export interface DatasetFile {
  /** `-` for standard input. */
  path: string;
  /** As stored: for gzip, before it is unpacked. */
  bytes: number;
  /** Also those that were left out. */
  n_records: number;
}

export interface ProductionDataset {
  files: DatasetFile[];
  /** Files in a folder that were not read, because their names are not those of data files. */
  skipped_files: string[];
  bytes: number;
  /** The records that were counted, and those that were left out. */
  n_records: number;
}

export interface OutcomeJoin {
  paths: string[];
  /** Counted records that an outcome was joined to. */
  n_joined: number;
  /** Distinct ids with an outcome. Null for merged parts, which may have read the same ones. */
  n_outcomes: number | null;
  /** Those ids that no record has. Null for merged parts: what one did not match, another may have. */
  n_unmatched: number | null;
}

/** What reading a log leaves behind. It is plain JSON, and holds no record. */
export interface Evidence {
  dataset: ProductionDataset;
  outcome_join: OutcomeJoin | null;
  tallies: Tallies;
}

export function datasetOf(files: DatasetFile[], skipped: string[]): ProductionDataset {
  const bytes = sumOf(files.map((file) => file.bytes));
  const records = sumOf(files.map((file) => file.n_records));
  return { files, skipped_files: skipped, bytes, n_records: records };
}

/** Adds up parts that `verifyEvidence` has passed. Their names are for messages. */
export function mergeEvidence(parts: readonly { name: string; evidence: Evidence }[]): Evidence {
  const [first] = parts;
  if (!first) throw new DecGuardError("usage", "no partial report to merge");
  if (parts.length === 1) return first.evidence;
  const { settings } = first.evidence.tallies;
  const sum = new LogTally(settings, everyPart(settings.decision));
  const seen = new Map<string, string>();
  for (const { name, evidence } of parts) {
    const other = otherSetting(evidence.tallies.settings, settings);
    if (other !== undefined) {
      const advice = "count every part with the same contract and time range";
      throw new DecGuardError("report", `${name} was counted under ${other} as ${first.name} was; ${advice}`);
    }
    if (namesItsRecords(evidence.dataset)) {
      const print = sha256(canonicalJson([evidence.dataset, evidence.tallies.overall]));
      const twin = seen.get(print);
      if (twin !== undefined)
        throw new DecGuardError("report", `${name} counts the same files as ${twin}; leave one out`);
      seen.set(print, name);
    }
    sum.merge(evidence.tallies);
  }
  const datasets = parts.map(({ evidence }) => evidence.dataset);
  return {
    dataset: datasetOf(
      datasets.flatMap(({ files }) => files),
      distinct(datasets.flatMap((dataset) => dataset.skipped_files)),
    ),
    outcome_join: mergeJoins(parts.flatMap(({ evidence }) => evidence.outcome_join ?? [])),
    tallies: sum.toJSON(),
  };
}

/** Two partitions that came through a pipe can be alike and still be two. */
const namesItsRecords = ({ files, n_records }: ProductionDataset) =>
  n_records > 0 && files.every(({ path }) => path !== STDIN);

const distinct = (paths: string[]) => [...new Set(paths)];

function mergeJoins(joins: OutcomeJoin[]): OutcomeJoin | null {
  if (joins.length === 0) return null;
  const paths = distinct(joins.flatMap((join) => join.paths));
  return { paths, n_joined: sumOf(joins.map((join) => join.n_joined)), n_outcomes: null, n_unmatched: null };
}
