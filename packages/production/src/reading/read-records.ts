import { availableParallelism } from "node:os";
import { DecGuardError } from "@decguard/contracts";
import { extensionOf, isGzipFile, itemAt, optionName, quote, valueFor } from "@decguard/contracts/internal";
import { sumOf } from "@decguard/metrics/internal";
import { type DatasetFile, datasetOf } from "../evidence/dataset.js";
import type { Evidence } from "../evidence/evidence.js";
import { labelledSample } from "../outcomes/labelled-sample.js";
import { outcomeLayout } from "../outcomes/outcome-layout.js";
import { readOutcomes } from "../outcomes/read-outcomes.js";
import type { RecordRules } from "../records/record.js";
import type { Candidate, DrawSettings } from "../sample/draw.js";
import { type ProductionContract, settingsOf, type TimeRange } from "../settings.js";
import { gateNamesOf } from "../tallies/kept-parts.js";
import { recordsIn } from "../tallies/log-tally.js";
import { tallyPieces, untilAborted } from "../tally-pool.js";
import { fingerprintOf } from "./fingerprint.js";
import type { Reading } from "./piece-counter.js";
import { cutSource, type Piece } from "./pieces.js";
import { findSources, type Source, STDIN } from "./sources.js";
import { openStream } from "./streams.js";

export interface ReadOptions extends TimeRange {
  /** The records are a baseline's, which may have been logged under another `decision.threshold`. */
  isBaseline?: boolean;
  /** Also draws records for labelling. The result then has their `leaders`. */
  draw?: DrawSettings;
  /** A file of outcomes to join by id. */
  outcomes?: string | undefined;
  /** What `-` reads: JSON Lines, a JSON list, a table or Parquet. Default: the process's standard input. */
  stdin?: AsyncIterable<Uint8Array> | undefined;
  /** The most threads that read, this one included. Default: one a core, up to 8. */
  workers?: number | undefined;
  signal?: AbortSignal | undefined;
  /** Called often, so it should be cheap. */
  onProgress?: ((progress: Progress) => void) | undefined;
  /** Cuts plain JSON Lines and Parquet into ranges of this size, and uses `workers` however small the input is. */
  rangeBytes?: number | undefined;
}

export interface Progress {
  records: number;
  bytes: number;
  /** Null when a source is a pipe. */
  totalBytes: number | null;
}

const MB = 1024 * 1024;
/** Less than this is read in about the time that a worker takes to start. */
const BYTES_PER_THREAD = 16 * MB;
/** A gzip or Parquet file is as much work as plain text of about this many times its size. */
const PACKED_RATIO = 8;
const SMALLEST_RANGE = 2 * MB;
const LARGEST_RANGE = 64 * MB;
const DEFAULT_MOST_THREADS = 8;
const MOST_THREADS = 256;

/**
 * Reads files, folders and `-` into tallies. No record at all is a valid result. So is any share of bad records, if the
 * contract allows some, since a part cannot know the share of the whole.
 */
export async function readRecords(
  paths: readonly string[],
  contract: ProductionContract,
  options: ReadOptions = {},
): Promise<Evidence & { leaders?: Candidate[] }> {
  const { outcomes: outcomesPath, stdin, signal, rangeBytes, isBaseline, draw } = options;
  const { production } = contract;
  const rules: RecordRules = {
    settings: settingsOf(contract, options),
    features: production.features,
    ignoreFields: production.ignore_fields,
    skipOthers: production.other_decisions === "skip",
    columns: production.columns,
    timezone: production.timezone,
    joinsOutcomes: outcomesPath !== undefined,
    isBaseline,
    isSampling: draw !== undefined,
  };
  if (outcomesPath === STDIN && paths.includes(STDIN)) {
    throw new DecGuardError("usage", "standard input cannot hold both the records and the outcomes");
  }
  const { sources, skipped, unread } = await findSources(paths, outcomesPath);
  const threads = threadsFor(sources, options);
  const pieces = await cutSources(sources, threads, rangeBytes);

  async function loadOutcomes(path: string) {
    const layout = outcomeLayout(rules.columns);
    const source = await openStream(path, layout.known, { stdin, signal });
    return { path, ...(await readOutcomes(source, layout, rules)) };
  }
  const outcomes =
    outcomesPath === undefined ? undefined : await untilAborted(() => loadOutcomes(outcomesPath), signal);
  const allowsBad = production.max_bad_record_rate > 0;
  const job = {
    ...rules,
    gates: gateNamesOf(contract.production),
    outcomes: outcomes?.index.state,
    isWeighted: outcomes?.sample !== undefined,
    draw,
    allowsBad,
  };
  const { leaders, tallies, readings, bad } = await tallyPieces(job, pieces, {
    threads: Math.min(threads, pieces.length),
    stdin,
    signal,
    onRead: progressMeter(sources, options.onProgress),
  });
  const byFile = readingsByFile(sources, pieces, readings);
  for (const [path, ofFile] of byFile) requireNamesFound(path, ofFile);

  const matches = readings.flatMap(({ sampled }) => sampled);
  const labelled = matches.filter(({ record }) => record.correct !== undefined);
  const join = outcomes && {
    paths: [outcomes.path],
    n_joined: sumOf(readings.map(({ joined }) => joined)) + labelled.length,
    n_outcomes: outcomes.index.state.size,
    n_unmatched: outcomes.index.unmatched,
    ...(outcomes.sample && { sample: labelledSample(outcomes.sample, matches, rules.settings) }),
  };
  const dataset = datasetOf(filesRead(byFile), skipped, unread, bad);
  // A worker that died between two pieces is replaced without a word, and its tally is gone.
  if (dataset.n_records !== recordsIn(tallies))
    throw new Error(`a worker was lost; try again with ${optionName("workers: 1", "--workers 1")}`);
  return { dataset, outcome_join: join ?? null, tallies, ...(leaders && { leaders }) };
}

function readingsByFile(sources: Source[], pieces: Piece[], readings: Reading[]): Map<string, Reading[]> {
  const byPath = new Map<string, Reading[]>(sources.map(({ path }) => [path, []]));
  for (const [index, reading] of readings.entries()) valueFor(byPath, itemAt(pieces, index).path).push(reading);
  return byPath;
}

/** A name that no record of a file has is likely misspelt or renamed, and its field would count as not known. */
function requireNamesFound(path: string, readings: Reading[]): void {
  if (readings.every(({ records, irrelevant }) => records === irrelevant)) return;
  const [first, ...others] = readings.filter(({ records }) => records > 0);
  const name = first?.missedNames.find((name) => others.every(({ missedNames }) => missedNames.includes(name)));
  if (name === undefined) return;
  const advice = "correct it in production.columns, or log null where it is not known";
  throw new DecGuardError("data", `${path}: no record has the field ${quote(name)}; ${advice}`);
}

function filesRead(byFile: Map<string, Reading[]>): DatasetFile[] {
  return [...byFile].map(([path, ofFile]) => ({
    path,
    bytes: sumOf(ofFile.map(({ bytes }) => bytes)),
    n_records: sumOf(ofFile.map(({ records }) => records)),
    fingerprint: fingerprintOf(ofFile.map(({ sums }) => sums)),
  }));
}

function threadsFor(sources: Source[], { workers, rangeBytes }: ReadOptions): number {
  const most = workers ?? Math.min(DEFAULT_MOST_THREADS, availableParallelism());
  if (!(Number.isInteger(most) && most >= 1 && most <= MOST_THREADS)) {
    throw new DecGuardError(
      "usage",
      `${optionName("workers")} is ${most}, not a whole number from 1 to ${MOST_THREADS}`,
    );
  }
  if (rangeBytes !== undefined) return most;
  const isPacked = (path: string) => isGzipFile(path) || extensionOf(path) === "parquet";
  const work = sumOf(sources.map(({ path, size }) => (size ?? 0) * (isPacked(path) ? PACKED_RATIO : 1)));
  return Math.min(most, Math.max(1, Math.floor(work / BYTES_PER_THREAD)));
}

/** Ranges start large, as a worker idles between two, and shrink toward the end, so that all threads finish together. */
async function cutSources(sources: Source[], threads: number, rangeBytes: number | undefined): Promise<Piece[]> {
  const pieces: Piece[][] = [];
  let later = sumOf(sources.map(({ size }) => size ?? 0));
  const share = (left: number) => Math.ceil((left + later) / (2 * threads));
  const sizeOf = (left: number) => rangeBytes ?? Math.min(LARGEST_RANGE, Math.max(SMALLEST_RANGE, share(left)));
  for (const source of sources) {
    later -= source.size ?? 0;
    pieces.push(await cutSource(source, sizeOf));
  }
  return pieces.flat();
}

function progressMeter(
  sources: Source[],
  report: ReadOptions["onProgress"],
): (piece: number, reading: Reading) => void {
  if (!report) return () => {};
  const totalBytes = sources.some(({ size }) => size === null) ? null : sumOf(sources.map(({ size }) => size ?? 0));
  const total = { records: 0, bytes: 0 };
  const before: (typeof total)[] = [];
  return (piece, { records, bytes }) => {
    total.records += records - (before[piece]?.records ?? 0);
    total.bytes += bytes - (before[piece]?.bytes ?? 0);
    before[piece] = { records, bytes };
    report({ ...total, totalBytes });
  };
}
