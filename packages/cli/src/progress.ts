import type { Progress } from "@decguard/sdk";
import type { Watch } from "@decguard/sdk/internal";
import type { Host } from "./host.js";
import { inertLines } from "./lines.js";

const BAR_WIDTH = 24;
const EVERY_MS = { terminal: 100, log: 10_000 };

export function showNotice(host: Host, message: string): void {
  host.err(inertLines(`note: ${message}`));
}

/** Shows the progress of `work` until it ends. `reset` makes room for output, before another run begins. */
export async function withProgress<Result>(
  host: Host,
  work: (watch: Watch, reset: () => void) => Promise<Result>,
): Promise<Result> {
  const display = new ProgressDisplay(host);
  try {
    return await work({ signal: host.signal, onProgress: display.update, onNotice: display.notice }, display.reset);
  } finally {
    display.close();
  }
}

/** Shows a run's progress and notices on standard error: a bar on a terminal, and otherwise a line every ten seconds. */
class ProgressDisplay {
  #latest?: Progress;
  /** When the phase began, and how much of it was done by then. */
  #start = { at: 0, done: 0 };
  #shownAt = performance.now();
  #barVisible = false;
  readonly #every: number;
  readonly #timer: NodeJS.Timeout;

  constructor(readonly host: Host) {
    this.#every = host.errWidth ? EVERY_MS.terminal : EVERY_MS.log;
    // The timer covers a model that is slow to answer, and `update` one that keeps the event loop busy.
    this.#timer = setInterval(() => this.#showIfDue(), this.#every / 4).unref();
  }

  readonly update = (progress: Progress): void => {
    if (progress.phase !== this.#latest?.phase) this.#start = { at: performance.now(), done: progress.done };
    this.#latest = progress;
    this.#showIfDue();
  };

  readonly notice = (message: string): void => {
    this.#clear();
    showNotice(this.host, message);
  };

  readonly reset = (): void => {
    this.#clear();
    this.#latest = undefined;
  };

  close(): void {
    clearInterval(this.#timer);
    this.#clear();
  }

  #showIfDue(): void {
    const now = performance.now();
    if (!this.#latest || now - this.#shownAt < this.#every || this.host.signal.aborted) return;
    this.#shownAt = now;
    const { phase, done, total } = this.#latest;
    const rate = ((done - this.#start.done) * 1000) / Math.max(1, now - this.#start.at);
    const parts = [total === null ? `${done}` : `${done}/${total}`, `${rate.toFixed(rate < 10 ? 1 : 0)}/s`];
    if (total !== null && rate > 0) parts.push(`${duration((total - done) / rate)} left`);

    const { errWidth: columns } = this.host;
    if (columns && total) parts.unshift("█".repeat(Math.min(1, done / total) * BAR_WIDTH).padEnd(BAR_WIDTH, "░"));
    const line = [phase, ...parts].join("  ");
    this.host.err(columns ? `\r\x1b[K${line.slice(0, columns - 1)}` : `${line}\n`);
    this.#barVisible = columns !== undefined;
  }

  #clear(): void {
    if (this.#barVisible) this.host.err("\r\x1b[K");
    this.#barVisible = false;
  }
}

function duration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}
