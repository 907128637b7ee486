import { BadRow, FatalRow, joinKey, OTHER_NAMES } from "../records/fields.js";
import type { Logged } from "../records/record.js";
import { lottery } from "./lottery.js";

/** The most records in one sample. A report holds the answer of each. */
export const LARGEST_SAMPLE = 100_000;

/**
 * Is added to every record's doubt, 1 − confidence. A model is wrong now and then however sure it is, so the surest
 * answer keeps about a tenth of the chance of the most doubtful.
 */
const LEAST_DOUBT = 0.01;

export interface DrawSettings {
  size: number;
  seed: number;
  uniform: boolean;
}

/** A record that may end up in the sample. */
export interface Candidate {
  id: string;
  input: unknown;
  confidence: number | undefined;
  segments: (string | undefined)[];
  /** All that is known of it, as text. Records that agree in this are copies of one. */
  content: string;
  copies: number;
  /** Its chance of being drawn is in proportion to this, until that chance reaches 1. */
  appeal: number;
  priority: number;
}

/**
 * Priority sampling (Duffield, Lund and Thorup): a record's priority is its appeal over a random number, and the
 * highest priorities are drawn. The random number comes from the id, so order and threads change nothing.
 */
export class Draw {
  readonly #uniform: boolean;
  readonly #luckOf: (id: string) => number;
  /** One more than the sample's size: the highest priority that is not drawn sets the weights. */
  readonly #places: number;
  #candidates = new Map<string, Candidate>();
  /** No lower priority can get a place any more. */
  #bar = 0;

  constructor({ size, seed, uniform }: DrawSettings) {
    this.#uniform = uniform;
    this.#luckOf = lottery("sample", seed);
    this.#places = size + 1;
  }

  offer(record: Logged): void {
    const id = usableId(record);
    const { confidence, input, segments = [] } = record;
    // The root of the chance of an error is the allocation with the least variance (Neyman's).
    const appeal = this.#uniform || confidence === undefined ? 1 : Math.sqrt(Math.max(0, 1 - confidence) + LEAST_DOUBT);
    const priority = appeal / this.#luckOf(id);
    if (priority < this.#bar) return;
    const content = JSON.stringify([id, record.selected, confidence, record.distribution, input, segments]);
    this.#admit({ id, input, confidence, segments, content, copies: 1, appeal, priority });
  }

  /** Takes in the leaders of a draw from other records. */
  merge(leaders: readonly Candidate[]): void {
    for (const candidate of leaders) this.#admit(candidate);
  }

  /** The candidates that have a place so far, the highest priority first. */
  leaders(): Candidate[] {
    const byPriority = (a: Candidate, b: Candidate) => b.priority - a.priority || (a.content < b.content ? -1 : 1);
    return [...this.#candidates.values()].sort(byPriority).slice(0, this.#places);
  }

  #admit(candidate: Candidate): void {
    const original = this.#candidates.get(candidate.content);
    if (original) original.copies += candidate.copies;
    else this.#candidates.set(candidate.content, candidate);
    if (this.#candidates.size < 2 * this.#places) return;
    const leaders = this.leaders();
    this.#candidates = new Map(leaders.map((leader) => [leader.content, leader]));
    this.#bar = leaders.reduce((lowest, { priority }) => Math.min(lowest, priority), Infinity);
  }
}

/** `check` counts a record without a usable id like any other, so it may not be left out here as a bad one. */
function usableId({ id = "" }: Logged): string {
  let key: string;
  try {
    key = joinKey(id);
  } catch (error) {
    throw error instanceof BadRow ? new FatalRow(error.message) : error;
  }
  if (key.trim() !== "") return key;
  throw new FatalRow(`no id, so a label could not be joined to this record; log an id with each one; ${OTHER_NAMES}`);
}
