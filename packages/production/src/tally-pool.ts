import { DecGuardError } from "@decguard/contracts";
import { lineError } from "@decguard/contracts/internal";
import type { Piscina } from "piscina";
import type { Piece } from "./reading/pieces.js";
import { STDIN } from "./reading/sources.js";
import {
  type Job,
  PieceCounter,
  type PieceOptions,
  type Reading,
  type Task,
  type TaskResult,
} from "./reading/tally-piece.js";
import type { Tallies } from "./tallies/log-tally.js";

export interface PoolOptions extends Omit<PieceOptions, "onRead"> {
  /** This thread is one of them: it is warm, and would otherwise only wait. */
  threads: number;
  onRead: (piece: number, reading: Reading) => void;
}

/** Reads one piece into the shared tally. */
type Lane = (piece: Piece, options: PieceOptions) => Promise<Reading>;

/** Counts all pieces, or throws the fault that reading them in order would have met first. */
export async function tallyPieces(
  job: Job,
  pieces: readonly Piece[],
  { threads, stdin, signal, onRead }: PoolOptions,
): Promise<{ tallies: Tallies; readings: Reading[] }> {
  const counter = new PieceCounter(job);
  const readings: Reading[] = [];
  const running = new Map<number, AbortController>();
  let next = 0;
  /** Pieces from here on are not needed, as an earlier one has failed. */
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
        const reading = await lane(piece, {
          stdin,
          signal: controller.signal,
          onRead: (soFar) => onRead(index, soFar),
        });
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

  const here: Lane = (piece, options) => counter.count(piece, options);
  const pool = threads > 1 ? startPool(threads - 1) : undefined;
  const inWorker: Lane = async (piece, options) => {
    if (!pool || piece.path === STDIN) return here(piece, options);
    const { reading, tallies } = await (await pool).run({ job, piece }, { signal: options.signal ?? null });
    if (tallies) counter.tally.merge(tallies);
    return reading;
  };

  try {
    const lanes = Array.from({ length: threads }, (_, index) => drain(index === 0 ? here : inWorker));
    await untilAborted(Promise.all(lanes), signal);
  } finally {
    stopAt(0);
    await (await pool)?.destroy();
  }
  throwFirstFault(pieces, readings);
  return { tallies: counter.tally.toJSON(), readings };
}

async function startPool(threads: number): Promise<Piscina<Task, TaskResult>> {
  const { Piscina } = await import("piscina");
  const filename = new URL("../dist/tally-worker.js", import.meta.url).href;
  return new Piscina({ filename, minThreads: threads, maxThreads: threads });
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
