import { setImmediate } from "node:timers/promises";
import { isDecGuardError, parseJsonRow } from "@decguard/contracts/internal/reading";
import type { IdTableState } from "../outcomes/id-table.js";
import { OutcomeIndex } from "../outcomes/outcome-index.js";
import { BadRow } from "../records/fields.js";
import { type RecordRules, recordReader } from "../records/record.js";
import { recordLayout } from "../records/record-layout.js";
import { forEachRow, shaperOf } from "../records/rows.js";
import { type GateNames, partsForGates } from "../tallies/kept-parts.js";
import { type LeftOut, LogTally } from "../tallies/log-tally.js";
import { PieceSummer, type PieceSums } from "./fingerprint.js";
import { linesOf } from "./lines.js";
import type { Piece } from "./pieces.js";
import { bytesOf, openStream, type StreamOptions } from "./streams.js";

/** All that a thread must know to count records. It can be posted to a worker. */
export interface Job extends RecordRules {
  gates: GateNames;
  outcomes: IdTableState | undefined;
}

/** How far a piece was read. */
export interface Reading {
  bytes: number;
  records: number;
  joined: number;
  /** For a range: the lines before its end, or before its fault. */
  lines: number;
  /** What the piece adds to its file's fingerprint. */
  sums: PieceSums;
  /** The names in `production.columns` that none of its records has. */
  missedNames: string[];
  /** Why the piece was not read to its end. A range cannot number its own lines, so it leaves the place out. */
  fault?: { message: string; placed: boolean };
}

export interface PieceOptions extends Omit<StreamOptions, "onBytes"> {
  onRead?: (reading: Reading) => void;
}

/** A range is read without waiting, so after this much the thread lets signals, timers and workers be heard. */
const BYTES_BETWEEN_PAUSES = 512 * 1024;
const RECORDS_BETWEEN_PAUSES = 4096;

/** Counts pieces into one tally. */
export class PieceCounter {
  readonly tally: LogTally;
  readonly #job: Job;
  readonly #read: ReturnType<typeof recordReader>;
  readonly #outcomes: OutcomeIndex | undefined;
  readonly #since: number;
  readonly #until: number;

  constructor(job: Job) {
    const { since, until, decision } = job.settings;
    this.tally = new LogTally(job.settings, partsForGates(job.gates, decision));
    this.#job = job;
    this.#read = recordReader(job);
    this.#outcomes = job.outcomes && new OutcomeIndex(decision.labels, job.outcomes);
    this.#since = since === null ? -Infinity : Date.parse(since);
    this.#until = until === null ? Infinity : Date.parse(until);
  }

  async count({ path, range, isParquet }: Piece, options: PieceOptions = {}): Promise<Reading> {
    const summer = new PieceSummer(range?.start ?? 0);
    const layout = recordLayout(this.#job);
    const reading: Reading = { bytes: 0, records: 0, joined: 0, lines: 0, sums: summer.sums, missedNames: [] };
    const take = (row: unknown) => this.#take(row, reading);
    const pause = () => setImmediate(undefined, { signal: options.signal });
    function onBytes(bytes: number): void {
      reading.bytes += bytes;
      options.onRead?.(reading);
    }
    try {
      if (range && isParquet) {
        let paused = 0;
        const onBatch = async () => {
          if (reading.records - paused < RECORDS_BETWEEN_PAUSES) return;
          paused = reading.records;
          await pause();
        };
        await forEachRow({ path, within: range, onBatch }, layout, take);
        for await (const bytes of bytesOf(path, range)) summer.add(bytes);
        onBytes(range.end - range.start);
      } else if (range) {
        const shape = shaperOf(layout);
        let paused = 0;
        for (const { lines, bytes } of linesOf(path, range)) {
          this.#takeLines(lines, shape, reading);
          summer.add(bytes);
          onBytes(bytes.length);
          if (reading.bytes - paused < BYTES_BETWEEN_PAUSES) continue;
          paused = reading.bytes;
          await pause();
        }
      } else {
        const source = await openStream(path, layout.known, { ...options, onBytes });
        await forEachRow({ ...source, onContent: (bytes) => summer.add(bytes) }, layout, take);
      }
      return { ...reading, missedNames: layout.search.missed };
    } catch (error) {
      if (!(error instanceof BadRow || isDecGuardError(error))) throw error;
      return { ...reading, fault: { message: error.message, placed: !(error instanceof BadRow) } };
    }
  }

  #takeLines(lines: string[], shape: (row: unknown) => unknown, reading: Reading): void {
    for (const line of lines) {
      if (line[0] === "{" || line.trim() !== "") {
        const row = parseJsonRow(reading.lines, line, this.#job.ignoreFields);
        if (row.problem !== undefined) throw new BadRow(row.problem);
        this.#take(shape(row.value), reading);
      }
      reading.lines++;
    }
  }

  #take(row: unknown, reading: Reading): void {
    const record = this.#read(row);
    reading.records++;
    if (!record) return void this.tally.leftOut.other_decisions++;
    // Before the time range is applied: an outcome whose record is outside it did find its record.
    const joined = this.#outcomes?.join(record);
    const reason = this.#outsideRange(record.time);
    if (reason) return void this.tally.leftOut[reason]++;
    if (joined) reading.joined++;
    this.tally.add(record);
  }

  #outsideRange(time: number | undefined): keyof LeftOut | undefined {
    if (time === undefined) return this.#since > -Infinity || this.#until < Infinity ? "no_timestamp" : undefined;
    if (time < this.#since) return "before_since";
    return time < this.#until ? undefined : "after_until";
  }
}
