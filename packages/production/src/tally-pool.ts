import { DecGuardError } from "@decguard/contracts";
import { itemAt, lineError, mapConcurrently, raceAbort, shippedFile } from "@decguard/contracts/internal";
import type { Piscina } from "piscina";
import { type BadRecords, joinBadRecords, MOST_LISTED, noneAllowedError } from "./evidence/bad-records.js";
import { type Job, PieceCounter, type PieceOptions, type Reading } from "./reading/piece-counter.js";
import type { Piece } from "./reading/pieces.js";
import { STDIN } from "./reading/sources.js";
import type { Candidate } from "./sample/draw.js";
import type { Tallies } from "./tallies/log-tally.js";

export interface PoolOptions extends Omit<PieceOptions, "onRead"> {
  /** This thread is one of them: it is warm, and would otherwise only wait. */
  threads: number;
  onRead: (piece: number, reading: Reading) => void;
}

/** Reads one piece on one thread. */
type Lane = (piece: Piece, options: PieceOptions) => Promise<Reading>;

/** Counts all pieces, or throws what reading them in order would have met first. */
export async function tallyPieces(
  job: Job,
  pieces: readonly Piece[],
  options: PoolOptions,
): Promise<{ leaders: Candidate[] | undefined; tallies: Tallies; readings: Reading[]; bad: BadRecords | undefined }> {
  const counter = new PieceCounter(job);
  const workers = await startWorkers(options.threads - 1);
  const here: Lane = (piece, pieceOptions) => counter.count(piece, pieceOptions);
  const laneOf =
    (worker: Piscina): Lane =>
    (piece, pieceOptions) =>
      piece.path === STDIN
        ? here(piece, pieceOptions)
        : worker.run({ job, piece }, { name: "count", signal: pieceOptions.signal ?? null });
  try {
    const readings = await readInLanes(pieces, [here, ...workers.map(laneOf)], job, options);
    const bad = badRecordsOf(pieces, readings, job);
    for (const worker of workers) {
      counter.draw?.merge(await worker.run(null, { name: "leaders" }));
      const tallies: Tallies | undefined = await worker.run(null, { name: "tallies" });
      await worker.destroy();
      if (tallies) counter.tally.merge(tallies);
    }
    return { leaders: counter.draw?.leaders(), tallies: counter.tally.toJSON(), readings, bad };
  } finally {
    await Promise.all(workers.map((worker) => worker.destroy()));
  }
}

/** A pool of one thread each, because a worker keeps its tally and must be asked for it in the end. */
async function startWorkers(count: number): Promise<Piscina[]> {
  if (count < 1) return [];
  const { Piscina } = await import("piscina");
  const filename = shippedFile("tally-worker.js", import.meta.url, "reading a log in threads", "set workers to 1").href;
  return Array.from({ length: count }, () => new Piscina({ filename, name: "count", minThreads: 1, maxThreads: 1 }));
}

/** After a fault, only the pieces before it are read to their end. Those after it may have no reading. */
async function readInLanes(
  pieces: readonly Piece[],
  lanes: Lane[],
  job: Job,
  options: PoolOptions,
): Promise<Reading[]> {
  const { stdin, signal, onRead } = options;
  const readings: Reading[] = [];
  const running = new Map<number, AbortController>();
  let end = pieces.length;
  let badSoFar = 0;

  function stopAt(index: number): void {
    end = Math.min(end, index);
    for (const [other, controller] of running) if (other >= end) controller.abort();
  }

  async function read(piece: Piece, { index, lane }: { index: number; lane: number }): Promise<void> {
    if (index >= end) return;
    const controller = new AbortController();
    running.set(index, controller);
    try {
      const pieceOptions = { stdin, signal: controller.signal, onRead: (soFar: Reading) => onRead(index, soFar) };
      const reading = await untilAborted(() => itemAt(lanes, lane)(piece, pieceOptions), controller.signal);
      readings[index] = reading;
      onRead(index, reading);
      badSoFar += reading.bad.count;
      if (reading.fault) stopAt(index + 1);
      // The first of them are all in the pieces up to the last one that was read.
      if (!job.allowsBad && badSoFar > MOST_LISTED) stopAt(readings.length);
    } catch (error) {
      if (index < end) throw error;
    } finally {
      running.delete(index);
    }
  }

  try {
    await untilAborted(() => mapConcurrently(pieces, lanes.length, read), signal);
    return readings;
  } finally {
    stopAt(0);
  }
}

/** Reading from a silent pipe never gets to look at the signal, so the wait for it must end instead. */
export function untilAborted<Result>(work: () => Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  const abortError = () => new DecGuardError("interrupted", "interrupted before all records were read");
  return raceAbort(work, { signal, abortError });
}

/** The bad records with the lines that they have in their files. It throws at a fault, and if none is allowed. */
function badRecordsOf(pieces: readonly Piece[], readings: readonly Reading[], job: Job): BadRecords | undefined {
  let all: BadRecords | undefined;
  let linesOfFile = 0;
  for (const [index, { path, range }] of pieces.entries()) {
    const { lines, bad, fault } = itemAt(readings, index);
    const linesBefore = range !== undefined && range.start > 0 ? linesOfFile : 0;
    linesOfFile = linesBefore + lines;
    const first = bad.first.map((record) => ({ ...record, line: linesBefore + record.line }));
    all = joinBadRecords([all, { count: bad.count, first }]);
    const message = fault && (fault.placed ? fault.message : lineError(path, linesOfFile + 1, fault.message).message);
    if (all && !job.allowsBad && (fault || all.count > MOST_LISTED)) throw noneAllowedError(all, message);
    if (message !== undefined) throw new DecGuardError("data", message);
  }
  if (all && !job.allowsBad) throw noneAllowedError(all);
  return all;
}
