import { DecGuardError } from "@decguard/contracts";
import { LIMITS, optionName, quote } from "@decguard/contracts/internal/reading";
import type { Logged } from "../records/record.js";
import { windowNamer } from "../records/time.js";
import type { TallySettings } from "../settings.js";
import { Cells, type Combination } from "./cells.js";
import { addCounts, addLists, RecordTally, type RecordTallyState, sumOf } from "./record-tally.js";

/** The group of records that have no value for a segment key, or no timestamp. */
export const MISSING = "<missing>";

/** Records that were read and not counted, by reason. */
export interface LeftOut {
  other_decisions: number;
  before_since: number;
  after_until: number;
  /** Only with a time range, in which such a record cannot be placed. */
  no_timestamp: number;
}

export interface Group {
  /** A segment key, or `hour`, `day` or `week`. */
  key: string;
  value: string;
  tally: RecordTallyState;
}

/** All that a production report is derived from. */
export interface Tallies {
  settings: TallySettings;
  left_out: LeftOut;
  /** How often each label was the answer, in the contract's order. */
  selected: number[];
  overall: RecordTallyState;
  /** By key in the contract's order, then by value, with `<missing>` last. */
  segments: Group[];
  windows: Group[];
}

/** The records that were counted, and those that were left out. */
export function recordsIn({ overall, left_out: leftOut }: Tallies): number {
  return overall.counts.total + sumOf(Object.values(leftOut));
}

/** One way to divide all records into groups. */
class Breakdown {
  readonly #groups = new Map<string, RecordTally>();

  constructor(
    readonly key: string,
    readonly settings: TallySettings,
    readonly tooMany: string,
  ) {}

  group(value = MISSING): RecordTally {
    let tally = this.#groups.get(value);
    if (tally) return tally;
    if (this.#groups.size === LIMITS.segmentGroups) throw new DecGuardError("data", this.tooMany);
    tally = new RecordTally(this.settings);
    this.#groups.set(value, tally);
    return tally;
  }

  merge(groups: readonly Group[]): void {
    for (const { key, value, tally } of groups) {
      if (key === this.key) this.group(value).merge(RecordTally.fromJSON(tally));
    }
  }

  toJSON(): Group[] {
    const values = [...this.#groups.keys()].sort().sort((a, b) => Number(a === MISSING) - Number(b === MISSING));
    return values.map((value) => ({ key: this.key, value, tally: this.group(value).toJSON() }));
  }
}

/** A log's records: overall, by segment and by window. */
export class LogTally {
  readonly leftOut: LeftOut = { other_decisions: 0, before_since: 0, after_until: 0, no_timestamp: 0 };
  readonly #settings: TallySettings;
  readonly #selected: number[];
  readonly #overall: RecordTally;
  readonly #segments: Breakdown[];
  readonly #windows: { breakdown: Breakdown; nameOf: (time: number) => string } | undefined;
  /** Records that are not yet in `#overall` and `#segments`. */
  readonly #cells: Cells;

  constructor(settings: TallySettings) {
    const { decision, segments, window } = settings;
    const most = LIMITS.segmentGroups.toLocaleString("en-US");
    this.#settings = settings;
    this.#selected = decision.labels.map(() => 0);
    this.#overall = new RecordTally(settings);
    this.#cells = new Cells(settings);
    this.#segments = segments.map((key) => {
      const advice = "take it out of production.segments, or log a coarser key";
      return new Breakdown(key, settings, `the segment key ${quote(key)} has more than ${most} values; ${advice}`);
    });
    if (window) {
      const advice = `choose a longer production.window, or a range with ${optionName("since")} and ${optionName("until")}`;
      const breakdown = new Breakdown(window, settings, `the records span more than ${most} ${window}s; ${advice}`);
      this.#windows = { breakdown, nameOf: windowNamer(window) };
    }
  }

  add(record: Logged): void {
    const { selected, segments = [], time } = record;
    const windows = this.#windows;
    this.#selected[selected] = (this.#selected[selected] ?? 0) + 1;
    const cell = this.#cells.find(segments);
    // A new cell opens its groups at once, so that one too many is refused here and not when the cells are emptied.
    if (cell?.counts.total === 0) this.#talliesOf(segments);
    if (cell) cell.add(record);
    else for (const tally of this.#talliesOf(segments)) tally.add(record);
    windows?.breakdown.group(time === undefined ? MISSING : windows.nameOf(time)).add(record);
  }

  /** `other` must have been counted under the same settings. */
  merge(other: Tallies): void {
    addCounts(this.leftOut, other.left_out);
    addLists(this.#selected, other.selected);
    this.#overall.merge(RecordTally.fromJSON(other.overall));
    for (const breakdown of this.#segments) breakdown.merge(other.segments);
    this.#windows?.breakdown.merge(other.windows);
  }

  toJSON(): Tallies {
    for (const [combination, cell] of this.#cells.empty()) {
      for (const tally of this.#talliesOf(combination)) tally.merge(cell);
    }
    return {
      settings: this.#settings,
      left_out: { ...this.leftOut },
      selected: [...this.#selected],
      overall: this.#overall.toJSON(),
      segments: this.#segments.flatMap((breakdown) => breakdown.toJSON()),
      windows: this.#windows?.breakdown.toJSON() ?? [],
    };
  }

  #talliesOf(combination: Combination): RecordTally[] {
    return [this.#overall, ...this.#segments.map((breakdown, index) => breakdown.group(combination[index]))];
  }
}
