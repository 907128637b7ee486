import { subscribe } from "node:diagnostics_channel";
import { rmSync } from "node:fs";
import { Worker } from "node:worker_threads";

/** What the watchdog's thread is started with. */
export interface WatchdogData {
  signals: readonly string[];
  /** Its one item is 1 once the main thread has said why the run stops. */
  hasSaidWhy: Int32Array;
}

/**
 * A signal handler cannot run while its thread computes, or waits in a synchronous call. So a second thread listens
 * too, and ends the process if the main thread has not done so in time. See `watchdog-worker.ts`.
 */
export function startWatchdog(signals: readonly string[], stopped: AbortSignal): void {
  const workerData: WatchdogData = { signals, hasSaidWhy: new Int32Array(new SharedArrayBuffer(4)) };
  stopped.addEventListener("abort", () => Atomics.store(workerData.hasSaidWhy, 0, 1));
  const thread = startThread(workerData);

  let transientFiles: unknown = [];
  subscribe("decguard:transient-files", (paths) => {
    transientFiles = paths;
    thread?.postMessage(paths);
  });
  // A second signal, or a plugin's `process.exit`, ends the process from the main thread.
  process.on("exit", () => removeFiles(transientFiles));
}

/** A run is worth more than its watchdog. Without one, a signal is still heard once the main thread is free. */
function startThread(workerData: WatchdogData): Worker | undefined {
  try {
    const thread = new Worker(new URL("../dist/watchdog-worker.js", import.meta.url), {
      workerData,
      execArgv: ["--expose-internals", "--no-warnings"],
      // Without NODE_OPTIONS, the thread preloads none of the user's code.
      env: {},
    });
    thread.on("error", () => {}).unref();
    return thread;
  } catch {
    // Node may refuse the thread's flags, or under its permission model any thread.
    return undefined;
  }
}

/** Removes the files that `announceTransient` has published: locks, and outputs that are not yet whole. */
export function removeFiles(paths: unknown): void {
  for (const path of Array.isArray(paths) ? paths : []) {
    try {
      rmSync(path, { force: true });
    } catch {
      // The process must end all the same, and the next run takes over a lock that is left.
    }
  }
}
