import { quote } from "@decguard/contracts/internal/reading";
import { BadRow, FatalRow, joinKey } from "../records/fields.js";
import { correctness, type Logged } from "../records/record.js";
import { IdTable, type IdTableState } from "./id-table.js";

// An id's value holds three flags in its lowest bits. The bits above hold its outcome's position plus 1, or 0 for none.
const MATCHED = 1;
const RIGHT = 2;
const WRONG = 4;
const LABEL_SHIFT = 3;

const outcomeIn = (value: number) => (value >>> LABEL_SHIFT === 0 ? undefined : (value >>> LABEL_SHIFT) - 1);
const correctIn = (value: number) => (value & (RIGHT | WRONG) ? (value & RIGHT) !== 0 : undefined);

/** A record that a weighted sample has, with the outcome that it was given there. */
export interface Matched {
  /** Its id's entry in the index. */
  entry: number;
  record: Logged;
}

/** Outcomes that arrived apart from their records, by id. */
export class OutcomeIndex {
  readonly #labels: readonly string[];
  readonly #ids: IdTable;

  constructor(labels: readonly string[], state?: IdTableState) {
    this.#labels = labels;
    this.#ids = new IdTable(state);
  }

  /** For another thread's index, which then marks its matches in this one. */
  get state(): IdTableState {
    return this.#ids.state;
  }

  /** Gives the id's entry, counted from 0. An id may come again, as long as it says nothing else. */
  add(id: string, outcome: number | undefined, correct: boolean | undefined): number {
    const entry = this.#ids.add(id);
    const value = this.#ids.get(entry);
    const conflict = this.#conflict(value, outcome, correct);
    if (conflict) throw new BadRow(`id ${quote(id)} has ${conflict} on an earlier line; keep one of them`);
    const flag = correct === undefined ? 0 : correct ? RIGHT : WRONG;
    const label = outcome === undefined ? 0 : (outcome + 1) << LABEL_SHIFT;
    this.#ids.set(entry, value | flag | label);
    return entry;
  }

  /** Gives a record its outcome, and tells whether there was one. */
  join(record: Logged): boolean {
    const entry = this.#entryOf(record);
    if (entry >= 0) this.#give(entry, record);
    return entry >= 0;
  }

  /**
   * For a weighted sample, beside which no other outcome counts. It takes the record's own outcome away, and gives a
   * copy with the sample's, if the record was drawn.
   */
  matchSampled(record: Logged): Matched | undefined {
    record.truth = undefined;
    record.correct = undefined;
    const entry = this.#entryOf(record);
    if (entry < 0) return undefined;
    const copy = { ...record, input: undefined };
    this.#give(entry, copy);
    return { entry, record: copy };
  }

  #entryOf({ id }: Logged): number {
    return id === undefined ? -1 : this.#ids.find(joinKey(id));
  }

  #give(entry: number, record: Logged): void {
    const value = this.#ids.get(entry);
    // Threads that race here all write the same value.
    this.#ids.set(entry, value | MATCHED);
    const conflict = this.#conflict(value, record.truth, record.correct);
    if (conflict) throw new FatalRow(`id ${quote(record.id)} has ${conflict} in the outcomes; keep one of them`);
    record.truth ??= outcomeIn(value);
    try {
      record.correct = correctness(this.#labels, record.selected, record.truth, record.correct ?? correctIn(value));
    } catch (error) {
      throw error instanceof BadRow
        ? new FatalRow(`with the outcomes for id ${quote(record.id)}, ${error.message}`)
        : error;
    }
  }

  get unmatched(): number {
    let count = 0;
    for (let entry = 0; entry < this.state.size; entry++) if ((this.#ids.get(entry) & MATCHED) === 0) count++;
    return count;
  }

  #conflict(value: number, outcome: number | undefined, correct: boolean | undefined): string | undefined {
    const otherOutcome = outcomeIn(value);
    const otherCorrect = correctIn(value);
    if (outcome !== undefined && otherOutcome !== undefined && outcome !== otherOutcome) {
      return `the outcome ${quote(this.#labels[outcome])} here and ${quote(this.#labels[otherOutcome])}`;
    }
    if (correct === undefined || otherCorrect === undefined || correct === otherCorrect) return undefined;
    return `${correct ? "a right" : "a wrong"} answer here and outcome_correct ${otherCorrect}`;
  }
}
