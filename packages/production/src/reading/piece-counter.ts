import { setImmediate } from "node:timers/promises";
import { isDecGuardError, parseJsonRow } from "@decguard/contracts/internal/reading";
import { type BadRecords, MOST_LISTED } from "../evidence/bad-records.js";
import type { IdTableState } from "../outcomes/id-table.js";
import { type Matched, OutcomeIndex } from "../outcomes/outcome-index.js";
import { BadRow, FatalRow } from "../records/fields.js";
import { type Logged, type RecordRules, recordReader } from "../records/record.js";
import { recordLayout } from "../records/record-layout.js";
import { forEachRow, shaperOf } from "../records/rows.js";
import { errorOf, jsonMayHoldMany } from "../records/swallowed-records.js";
import { Draw, type DrawSettings } from "../sample/draw.js";
import { type GateNames, partsForGates } from "../tallies/kept-parts.js";
import { type LeftOut, LogTally } from "../tallies/log-tally.js";
import { BAD_BYTES, MarkingDecoder, NOT_UTF8 } from "./bad-bytes.js";
import { PieceSummer, type PieceSums, sumRecord } from "./fingerprint.js";
import { type Block, linesOf } from "./lines.js";
import type { Piece } from "./pieces.js";
import { bytesOf, openStream, type StreamOptions } from "./streams.js";

/** All that a thread must know to count records. It can be posted to a worker. */
export interface Job extends RecordRules {
  gates: GateNames;
  /** Whether the outcomes are those of a weighted sample. */
  isWeighted: boolean;
  draw: DrawSettings | undefined;
  outcomes: IdTableState | undefined;
  /** Whether some share of the records may be bad. If not, a piece is read only until it has enough to list. */
  allowsBad: boolean;
}

/** How far a piece was read. */
export interface Reading {
  bytes: number;
  records: number;
  /** The records that are known to be of another decision or from outside the time range. */
  irrelevant: number;
  joined: number;
  /** The counted records that a weighted sample has. */
  sampled: Matched[];
  /** For a range: the lines before its end, or before its fault. */
  lines: number;
  /** What the piece adds to its file's fingerprint. */
  sums: PieceSums;
  /** The names in `production.columns` that none of its records has. */
  missedNames: string[];
  /** A range of JSON Lines numbers their lines from its own start. */
  bad: BadRecords;
  /** Why the piece was not read to its end. A range cannot number its own lines, so it leaves the place out. */
  fault?: { message: string; placed: boolean };
}

export interface PieceOptions extends Omit<StreamOptions, "onBytes"> {
  onRead?: (reading: Reading) => void;
}

/** A range is read without waiting, so after this much the thread lets signals, timers and workers be heard. */
const BYTES_BETWEEN_PAUSES = 512 * 1024;
const RECORDS_BETWEEN_PAUSES = 4096;

const NOT_ONE_RECORD = "this cannot be left out as one bad record";

/** The parser's message may quote the line, and a report holds no input text. */
const QUOTED_JSON = /(?<=not valid JSON \().*" is not valid JSON(?=\))/;

/** Counts pieces into one tally. */
export class PieceCounter {
  readonly tally: LogTally;
  readonly draw: Draw | undefined;
  readonly #job: Job;
  readonly #read: ReturnType<typeof recordReader>;
  readonly #outcomes: OutcomeIndex | undefined;
  readonly #since: number;
  readonly #until: number;

  constructor(job: Job) {
    const { since, until, decision } = job.settings;
    this.tally = new LogTally(job.settings, partsForGates(job.gates, decision));
    this.draw = job.draw && new Draw(job.draw);
    this.#job = job;
    this.#read = recordReader(job);
    this.#outcomes = job.outcomes && new OutcomeIndex(decision.labels, job.outcomes);
    this.#since = since === null ? -Infinity : Date.parse(since);
    this.#until = until === null ? Infinity : Date.parse(until);
  }

  async count({ path, range, isParquet }: Piece, options: PieceOptions = {}): Promise<Reading> {
    const summer = new PieceSummer(range?.start ?? 0);
    const layout = recordLayout(this.#job);
    const bad: BadRecords = { count: 0, first: [] };
    const reading: Reading = {
      bytes: 0,
      records: 0,
      irrelevant: 0,
      joined: 0,
      sampled: [],
      lines: 0,
      sums: summer.sums,
      missedNames: [],
      bad,
    };
    const onBadIn = (name: string) => (line: number, error: BadRow) => this.#noteBad(bad, { path: name, line }, error);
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
        await forEachRow({ path, within: range, onBatch, onBad: onBadIn(path) }, layout, take);
        for await (const bytes of bytesOf(path, range)) summer.add(bytes);
        onBytes(range.end - range.start);
      } else if (range) {
        const shape = shaperOf(layout);
        let paused = 0;
        for (const block of linesOf(path, range)) {
          this.#takeLines(block, shape, reading, onBadIn(path));
          summer.add(block.bytes);
          onBytes(block.bytes.length);
          if (reading.bytes - paused < BYTES_BETWEEN_PAUSES) continue;
          paused = reading.bytes;
          await pause();
        }
      } else {
        const source = await openStream(path, layout.known, { ...options, onBytes });
        const decoder = this.#job.allowsBad ? new MarkingDecoder() : undefined;
        const onContent = (bytes: Uint8Array) => summer.add(bytes);
        await forEachRow({ ...source, onContent, decoder, onBad: onBadIn(source.path) }, layout, take);
      }
      return { ...reading, missedNames: layout.search.missed };
    } catch (error) {
      if (!(error instanceof BadRow || isDecGuardError(error))) throw error;
      return { ...reading, fault: { message: error.message, placed: !(error instanceof BadRow) } };
    }
  }

  #takeLines(
    { lines, isMarked }: Block,
    shape: (row: unknown) => unknown,
    reading: Reading,
    onBad: (line: number, error: BadRow) => void,
  ): void {
    for (const line of lines) {
      try {
        if (line[0] === "{" || line.trim() !== "") {
          const row = parseJsonRow(reading.lines, line, this.#job.ignoreFields);
          if (row.problem !== undefined) throw errorOf(row, jsonMayHoldMany);
          if (isMarked && line.includes(BAD_BYTES)) throw new BadRow(NOT_UTF8);
          this.#take(shape(row.value), reading);
        }
      } catch (error) {
        if (!(error instanceof BadRow)) throw error;
        onBad(reading.lines + 1, error);
      }
      reading.lines++;
    }
  }

  /** Throws if the reading cannot go on after this row. */
  #noteBad(bad: BadRecords, place: { path: string; line: number }, error: BadRow): void {
    const { allowsBad } = this.#job;
    if (error instanceof FatalRow) throw allowsBad ? new BadRow(`${error.message}; ${NOT_ONE_RECORD}`) : error;
    bad.count++;
    if (bad.count <= MOST_LISTED) {
      const reason = allowsBad ? error.message.replace(QUOTED_JSON, "Unexpected token") : error.message;
      bad.first.push({ ...place, reason });
    } else if (!allowsBad) throw error;
  }

  #take(row: unknown, reading: Reading): void {
    const record = this.#read(row);
    // Before the time range is applied: an outcome whose record is outside it did find its record.
    const joined = record && this.#join(record);
    // From here on the record cannot turn out to be bad, so a bad one leaves nothing in any count.
    reading.records++;
    if (!record) return void this.#leaveOut("other_decisions", reading);
    const reason = this.#outsideRange(record.time);
    if (reason) return void this.#leaveOut(reason, reading);
    if (joined === true) reading.joined++;
    else if (joined) reading.sampled.push(joined);
    sumRecord(reading.sums, record);
    this.draw?.offer(record);
    this.tally.add(record);
  }

  #join(record: Logged): Matched | boolean | undefined {
    return this.#job.isWeighted ? this.#outcomes?.matchSampled(record) : this.#outcomes?.join(record);
  }

  #leaveOut(reason: keyof LeftOut, reading: Reading): void {
    this.tally.leftOut[reason]++;
    if (reason !== "no_timestamp") reading.irrelevant++;
  }

  #outsideRange(time: number | undefined): keyof LeftOut | undefined {
    if (time === undefined) return this.#since > -Infinity || this.#until < Infinity ? "no_timestamp" : undefined;
    if (time < this.#since) return "before_since";
    return time < this.#until ? undefined : "after_until";
  }
}
