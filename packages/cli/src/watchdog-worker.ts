// The thread that ends the process after a signal, whatever the main thread is doing. Nothing needs saving by then:
// each answer is in the journal as soon as it arrives, an output replaces the old one only when it is whole, and the
// processes of `--command` end when their pipe to this one closes.

import { writeSync } from "node:fs";
import { createRequire } from "node:module";
import { parentPort, workerData } from "node:worker_threads";
import { removeFiles, type WatchdogData } from "./watchdog.js";

// TypeScript has this global only among the types of a browser.
declare const WebAssembly: { Memory: new (pages: { initial: number }) => object };

/** How long the main thread has to stop by itself, which lets it close the backend and say how to resume. */
const GRACE_MS = 1500;

const { signals, hasSaidWhy }: WatchdogData = workerData;
const require = createRequire(import.meta.url);

let transientFiles: unknown = [];
parentPort?.on("message", (paths) => {
  transientFiles = paths;
});

// Node connects `process.on` to signals only on the main thread. This is the function that it does so with, and there
// is no public one. The tests of signals fail on a version of Node that lacks it.
const { startListeningIfSignal } = require("internal/process/signal");
for (const signal of signals) {
  startListeningIfSignal(signal);
  process.on(signal, () => setTimeout(endProcess, GRACE_MS));
}

function endProcess(): void {
  const exit = exitOfProcess();
  try {
    removeFiles(transientFiles);
    if (Atomics.load(hasSaidWhy, 0) === 0) writeSync(2, "error: interrupted\n");
  } finally {
    exit(2);
  }
}

/** In a thread `process.exit` ends only that thread, and a signal cannot choose the exit code. WASI's exit does both. */
function exitOfProcess(): (code: number) => void {
  const { WASI } = require("node:wasi");
  const wasi = new WASI({ version: "preview1", returnOnExit: false });
  wasi.initialize({ exports: { memory: new WebAssembly.Memory({ initial: 0 }) } });
  return wasi.wasiImport.proc_exit;
}
