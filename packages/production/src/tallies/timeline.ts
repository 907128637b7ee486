import { DecGuardError } from "@decguard/contracts";
import { itemAt, LIMITS } from "@decguard/contracts/internal/reading";
import { Breakdown, type Group } from "@decguard/metrics/internal";
import { whole } from "@decguard/metrics/internal/figures";
import type { Logged } from "../records/record.js";

/** Confidences are summed in whole millionths, which add up exactly in any order. */
export const MILLION = 1_000_000;

/** The records of one window. `window` is its number, and `answers` has each label's position and then its count. */
export type StoredCell = [
  window: number,
  records: number,
  withCorrectness: number,
  correct: number,
  confidence: number,
  squaredConfidence: number,
  answers: number[],
];

/** All records, and each segment's, by window. Only the windows that hold records have a cell, the earliest first. */
export interface StoredTimeline {
  overall: StoredCell[];
  segments: Group<StoredCell[]>[];
}

/** Counts the cells of all series together, and refuses one too many. */
class Room {
  #cells = 0;
  #answers = 0;

  takeCell(): void {
    if (++this.#cells > LIMITS.timelineCells) throw tooMany(LIMITS.timelineCells, "pairs of a segment and a window");
  }

  takeAnswer(): void {
    if (++this.#answers > LIMITS.timelineAnswers)
      throw tooMany(LIMITS.timelineAnswers, "combinations of a segment, a window and an answer");
  }
}

function tooMany(limit: number, what: string): DecGuardError {
  const advice = "choose a longer production.window, fewer production.segments, or a range with --since and --until";
  return new DecGuardError("data", `the records fill more than ${whole(limit)} ${what}; ${advice}`);
}

/** One group's cells. */
export class Series {
  readonly #cells = new Map<number, StoredCell>();
  readonly #room: Room;
  /** The cell of the last record, which in a log that is in order of time is that of the next one too. */
  #latest: StoredCell | undefined;
  /** Sums that `#latest` has yet to get. Its list cannot hold a large number without allocating for each change. */
  #confidence = 0;
  #squaredConfidence = 0;

  constructor(room = new Room()) {
    this.#room = room;
  }

  add(window: number, { selected, correct, confidence = 0 }: Logged): void {
    if (this.#latest?.[0] !== window) {
      this.#settle();
      this.#latest = this.#cellAt(window);
    }
    const cell = this.#latest;
    cell[1]++;
    if (correct !== undefined) cell[2]++;
    if (correct) cell[3]++;
    this.#confidence += Math.round(confidence * MILLION);
    this.#squaredConfidence += Math.round(confidence * confidence * MILLION);
    this.#countAnswer(cell, selected, 1);
  }

  merge(cells: readonly StoredCell[]): void {
    for (const [window, records, withCorrectness, correct, confidence, squaredConfidence, answers] of cells) {
      const cell = this.#cellAt(window);
      cell[1] += records;
      cell[2] += withCorrectness;
      cell[3] += correct;
      cell[4] += confidence;
      cell[5] += squaredConfidence;
      for (let at = 0; at < answers.length; at += 2) {
        this.#countAnswer(cell, itemAt(answers, at), itemAt(answers, at + 1));
      }
    }
  }

  /** The cells themselves: a copy would double the memory. */
  toJSON(): StoredCell[] {
    this.#settle();
    return [...this.#cells.values()].sort((a, b) => a[0] - b[0]);
  }

  #settle(): void {
    if (!this.#latest) return;
    this.#latest[4] += this.#confidence;
    this.#latest[5] += this.#squaredConfidence;
    this.#confidence = 0;
    this.#squaredConfidence = 0;
  }

  #cellAt(window: number): StoredCell {
    const known = this.#cells.get(window);
    if (known) return known;
    this.#room.takeCell();
    const cell: StoredCell = [window, 0, 0, 0, 0, 0, []];
    this.#cells.set(window, cell);
    return cell;
  }

  #countAnswer(cell: StoredCell, label: number, count: number): void {
    const answers = cell[6];
    const at = placeOfAnswer(answers, label);
    if (answers[at] === label) {
      answers[at + 1] = itemAt(answers, at + 1) + count;
      return;
    }
    this.#room.takeAnswer();
    // A list that grew in place would keep room for sixteen more.
    cell[6] = answers.toSpliced(at, 0, label, count);
  }
}

/** Where a label stands among a cell's answers, which are in the order of the labels, or where it would go. */
export function placeOfAnswer(answers: readonly number[], label: number): number {
  let low = 0;
  let high = answers.length >> 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (itemAt(answers, 2 * middle) < label) low = middle + 1;
    else high = middle;
  }
  return 2 * low;
}

/** The records that have a timestamp, by window: all together, and for each segment. */
export class Timeline {
  readonly #overall: Series;
  readonly #segments: Breakdown<Series>[];

  constructor(keys: readonly string[]) {
    const room = new Room();
    this.#overall = new Series(room);
    this.#segments = keys.map((key) => new Breakdown({ key, create: () => new Series(room) }));
  }

  add(window: number, record: Logged): void {
    this.#overall.add(window, record);
    let position = 0;
    for (const breakdown of this.#segments) breakdown.tally(record.segments?.[position++]).add(window, record);
  }

  merge(other: StoredTimeline): void {
    this.#overall.merge(other.overall);
    const keys = this.#segments.map(({ key }) => key);
    for (const { key, value, tally } of other.segments) {
      itemAt(this.#segments, keys.indexOf(key)).tally(value).merge(tally);
    }
  }

  toJSON(): StoredTimeline {
    const groups = this.#segments.flatMap((breakdown) => breakdown.groups());
    return {
      overall: this.#overall.toJSON(),
      segments: groups.map((group) => ({ ...group, tally: group.tally.toJSON() })),
    };
  }
}
