import { DecGuardError } from "@decguard/contracts";
import { LIMITS } from "@decguard/contracts/internal";
import { quote } from "@decguard/policy/internal";
import type { Logged } from "../records/record.js";
import { windowNamer } from "../records/time.js";
import type { TallySettings } from "../settings.js";
import { addCounts, addLists, RecordTally, type RecordTallyState } from "./record-tally.js";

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

/** One way to divide all records into groups. */
class Breakdown {
  readonly groups = new Map<string, RecordTally>();

  constructor(
    readonly key: string,
    readonly settings: TallySettings,
    readonly tooMany: string,
  ) {}

  group(value = MISSING): RecordTally {
    let tally = this.groups.get(value);
    if (tally) return tally;
    if (this.groups.size === LIMITS.segmentGroups) throw new DecGuardError("data", this.tooMany);
    tally = new RecordTally(this.settings);
    this.groups.set(value, tally);
    return tally;
  }

  toJSON(): Group[] {
    const values = [...this.groups.keys()].sort().sort((a, b) => Number(a === MISSING) - Number(b === MISSING));
    return values.map((value) => ({ key: this.key, value, tally: this.group(value).toJSON() }));
  }
}

/** A log's records: overall, by segment and by window. */
export class LogTally {
  readonly leftOut: LeftOut = { other_decisions: 0, before_since: 0, after_until: 0, no_timestamp: 0 };
  readonly #settings: TallySettings;
  readonly #selected: number[];
  readonly #segments: Breakdown[];
  readonly #windows: { breakdown: Breakdown; nameOf: (time: number) => string } | undefined;
  /** Any breakdown adds up to the whole, so one of them stands in for it and a record is added once less. */
  readonly #whole: Breakdown;

  constructor(settings: TallySettings) {
    const { decision, segments, window } = settings;
    const most = LIMITS.segmentGroups.toLocaleString("en-US");
    this.#settings = settings;
    this.#selected = decision.labels.map(() => 0);
    this.#segments = segments.map((key) => {
      const advice = "take it out of production.segments, or log a coarser key";
      return new Breakdown(key, settings, `the segment key ${quote(key)} has more than ${most} values; ${advice}`);
    });
    if (window) {
      const advice = "choose a longer production.window, or a range with --since and --until";
      const breakdown = new Breakdown(window, settings, `the records span more than ${most} ${window}s; ${advice}`);
      this.#windows = { breakdown, nameOf: windowNamer(window) };
    }
    this.#whole = this.#segments[0] ?? this.#windows?.breakdown ?? new Breakdown("", settings, "");
  }

  add(record: Logged): void {
    const { selected, segments, time } = record;
    const windows = this.#windows;
    this.#selected[selected] = (this.#selected[selected] ?? 0) + 1;
    for (let index = 0; index < this.#segments.length; index++)
      this.#segments[index]?.group(segments?.[index]).add(record);
    if (windows) windows.breakdown.group(time === undefined ? MISSING : windows.nameOf(time)).add(record);
    else if (this.#segments.length === 0) this.#whole.group().add(record);
  }

  /** `other` must have been counted under the same settings. */
  merge(other: Tallies): void {
    const absorb = (breakdown: Breakdown | undefined, { value, tally }: Omit<Group, "key">) =>
      breakdown?.group(value).merge(RecordTally.fromJSON(tally));
    addCounts(this.leftOut, other.left_out);
    addLists(this.#selected, other.selected);
    for (const group of other.segments)
      absorb(
        this.#segments.find(({ key }) => key === group.key),
        group,
      );
    for (const group of other.windows) absorb(this.#windows?.breakdown, group);
    if (this.#segments.length === 0 && !this.#windows) absorb(this.#whole, { value: MISSING, tally: other.overall });
  }

  toJSON(): Tallies {
    const overall = new RecordTally(this.#settings);
    for (const tally of this.#whole.groups.values()) overall.merge(tally);
    return {
      settings: this.#settings,
      left_out: { ...this.leftOut },
      selected: [...this.#selected],
      overall: overall.toJSON(),
      segments: this.#segments.flatMap((breakdown) => breakdown.toJSON()),
      windows: this.#windows?.breakdown.toJSON() ?? [],
    };
  }
}
