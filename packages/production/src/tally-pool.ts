import { DecGuardError } from "@decguard/contracts";
import { lineError } from "@decguard/contracts/internal";
import type { Piscina } from "piscina";
import { type Job, PieceCounter, type PieceOptions, type Reading } from "./reading/piece-counter.js";
import type { Piece } from "./reading/pieces.js";
import { STDIN } from "./reading/sources.js";
import type { Tallies } from "./tallies/log-tally.js";

export interface PoolOptions extends Omit<PieceOptions, "onRead"> {
  /** This thread is one of them: it is warm, and would otherwise only wait. */
  threads: number;
  onRead: (piece: number, reading: Reading) => void;
}

/** Reads one piece on one thread. */
type Lane = (piece: Piece, options: PieceOptions) => Promise<Reading>;

/** Counts all pieces, or throws the fault that reading them in order would have met first. */
export async function tallyPieces(
  job: Job,
  pieces: readonly Piece[],
  options: PoolOptions,
): Promise<{ tallies: Tallies; readings: Reading[] }> {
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
    const readings = await readInLanes(pieces, [here, ...workers.map(laneOf)], options);
    throwFirstFault(pieces, readings);
    for (const worker of workers) {
      const tallies: Tallies | undefined = await worker.run(null, { name: "tallies" });
      await worker.destroy();
      if (tallies) counter.tally.merge(tallies);
    }
    return { tallies: counter.tally.toJSON(), readings };
  } finally {
    await Promise.all(workers.map((worker) => worker.destroy()));
  }
}

/** A pool of one thread each, because a worker keeps its tally and must be asked for it in the end. */
async function startWorkers(count: number): Promise<Piscina[]> {
  if (count < 1) return [];
  const { Piscina } = await import("piscina");
  const filename = new URL("../dist/tally-worker.js", import.meta.url).href;
  return Array.from({ length: count }, () => new Piscina({ filename, name: "count", minThreads: 1, maxThreads: 1 }));
}

/** Each lane takes the next piece when it is free. After a fault, only the pieces before it are read to their end. */
async function readInLanes(pieces: readonly Piece[], lanes: Lane[], options: PoolOptions): Promise<Reading[]> {
  const { stdin, signal, onRead } = options;
  const readings: Reading[] = [];
  const running = new Map<number, AbortController>();
  let next = 0;
  let end = pieces.length;

  function stopAt(index: number): void {
    end = Math.min(end, index);
    for (const [other, controller] of running) if (other >= end) controller.abort();
  }

  async function drain(lane: Lane): Promise<void> {
    for (let piece = pieces[next]; piece && next < end; piece = pieces[next]) {
      const index = next++;
      const controller = new AbortController();
      running.set(index, controller);
      try {
        const work = lane(piece, { stdin, signal: controller.signal, onRead: (soFar) => onRead(index, soFar) });
        const reading = await untilAborted(work, controller.signal);
        readings[index] = reading;
        onRead(index, reading);
        if (reading.fault) stopAt(index + 1);
      } catch (error) {
        if (index < end) throw error;
      } finally {
        running.delete(index);
      }
    }
  }

  try {
    await untilAborted(Promise.all(lanes.map(drain)), signal);
    return readings;
  } finally {
    stopAt(0);
  }
}

/** A silent pipe never gets to look at the signal, so the wait itself must end. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal | undefined): Promise<Result> {
  return new Promise((resolve, reject) => {
    const interrupt = () => reject(new DecGuardError("interrupted", "interrupted before all records were read"));
    if (signal?.aborted) interrupt();
    signal?.addEventListener("abort", interrupt);
    work.finally(() => signal?.removeEventListener("abort", interrupt)).then(resolve, reject);
  });
}

function throwFirstFault(pieces: readonly Piece[], readings: readonly Reading[]): void {
  let lines = 0;
  for (const [index, { path, range }] of pieces.entries()) {
    const reading = readings[index];
    lines = (range?.start ? lines : 0) + (reading?.lines ?? 0);
    if (!reading?.fault) continue;
    const { message, placed } = reading.fault;
    throw placed ? new DecGuardError("data", message) : lineError(path, lines + 1, message);
  }
}
