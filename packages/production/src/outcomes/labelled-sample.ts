import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, itemAt, optionName, sha256 } from "@decguard/contracts/internal";
import { type Drawn, totalWeight } from "@decguard/metrics/internal";
import { windowName, windowNumber } from "../records/time.js";
import type { TallySettings } from "../settings.js";
import type { Matched } from "./outcome-index.js";

/** A row of a weighted file of outcomes. An id that comes again adds its weight, as when two samples are joined. */
export interface SampleRow {
  id: string;
  weight: number;
}

/** What is kept of a record that was drawn: neither its id nor its input. */
export interface SampledRecord
  extends Pick<Drawn, "confidence" | "distribution" | "truth" | "correct" | "action" | "weight"> {
  /** Its id's place among the file's ids, sorted. Records that share an id share this. */
  rank: number;
  selected: number;
  /** Its value for each segment key. */
  segments: (string | null)[];
  window: string | null;
}

/** The outcomes of a weighted sample. They are kept apart from the tallies, in which they would count as equals. */
export interface LabelledSample {
  /** Of the file's ids and weights. */
  hash: string;
  /** The file's distinct ids, labelled or not. */
  size: number;
  /** The sum of its weights: the number of records that it was drawn from. */
  drawn_from: number;
  /** Those of the counted records that it has. */
  records: SampledRecord[];
}

/** `rows` are in the order of the index's entries. */
export function labelledSample(
  rows: readonly SampleRow[],
  matches: readonly Matched[],
  { window }: TallySettings,
): LabelledSample {
  const sorted = [...rows.entries()].sort(([, a], [, b]) => (a.id < b.id ? -1 : 1));
  const ranks: number[] = [];
  for (const [rank, [entry]] of sorted.entries()) ranks[entry] = rank;
  const records = matches.map(({ entry, record }): SampledRecord => {
    const { confidence, distribution, truth, correct, action, time, segments = [] } = record;
    return {
      rank: itemAt(ranks, entry),
      weight: itemAt(rows, entry).weight,
      selected: record.selected,
      ...(confidence !== undefined && { confidence }),
      ...(distribution !== undefined && { distribution }),
      ...(truth !== undefined && { truth }),
      ...(correct !== undefined && { correct }),
      ...(action !== undefined && { action }),
      segments: segments.map((value) => value ?? null),
      window: window && time !== undefined ? windowName(window, windowNumber(window, time)) : null,
    };
  });
  const file = sorted.map(([, row]) => row);
  return {
    hash: sha256(canonicalJson(file)),
    size: file.length,
    drawn_from: totalWeight(file),
    records: inOrder(records),
  };
}

/** By rank, and the least confident first: of the records that share an id, that one is sure to have been drawn. */
function inOrder(records: SampledRecord[]): SampledRecord[] {
  const byText = (a: SampledRecord, b: SampledRecord) => (canonicalJson(a) < canonicalJson(b) ? -1 : 1);
  return records.sort((a, b) => a.rank - b.rank || (a.confidence ?? 0) - (b.confidence ?? 0) || byText(a, b));
}

/** A sample that was counted by `keys`, as a baseline stores it: with the segments of `kept` alone, and no windows. */
export function withSegmentsOf(
  sample: LabelledSample,
  keys: readonly string[],
  kept: readonly string[],
): LabelledSample {
  const segmentsOf = ({ segments }: SampledRecord) => kept.map((key) => itemAt(segments, keys.indexOf(key)));
  const records = sample.records.map((record) => ({ ...record, segments: segmentsOf(record), window: null }));
  return { ...sample, records };
}

export type SampledUnder = Pick<TallySettings, "decision" | "segments">;

/** Whether a stored record agrees with itself and with the settings that it was counted under. */
export function couldBeSampled(record: SampledRecord, settings: SampledUnder): boolean {
  const { selected, truth, correct, distribution, segments } = record;
  const labels = settings.decision.labels.length;
  const hasPossibleOutcome = truth === undefined || (truth < labels && correct === (truth === selected));
  const hasPossibleAnswer = selected < labels && (distribution === undefined || distribution.length === labels);
  return hasPossibleOutcome && hasPossibleAnswer && segments.length === settings.segments.length;
}

/** The sample of a whole log from those of its parts, or undefined if no part has one. */
export function mergeSamples(
  parts: readonly { name: string; sample: LabelledSample | undefined }[],
): LabelledSample | undefined {
  const first = parts.find(({ sample }) => sample);
  if (!first?.sample) return undefined;
  const other = parts.find(({ sample }) => sample?.hash !== first.sample?.hash);
  if (other) {
    const advice = `give every part the same file as ${optionName("outcomes")}`;
    throw new DecGuardError(
      "report",
      `${other.name} was not counted with the sample that ${first.name} was; ${advice}`,
    );
  }
  return { ...first.sample, records: inOrder(parts.flatMap(({ sample }) => sample?.records ?? [])) };
}
