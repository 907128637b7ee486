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
const GRACE_MS = 1400;
/** How long the main thread then has to come to a halt. One that waits in a synchronous call never does, and need not. */
const HALT_MS = 200;

const { signals, hasSaidWhy }: WatchdogData = workerData;
const require = createRequire(import.meta.url);

let transientFiles: unknown = [];
parentPort?.on("message", (paths) => {
  transientFiles = paths;
});

// Node connects `process.on` to signals only on the main thread. This is the function that it does so with, and there
// is no public one. On a version of Node that lacks it, this thread ends here, and the tests of signals fail.
const { startListeningIfSignal } = require("internal/process/signal");
for (const signal of signals) {
  startListeningIfSignal(signal);
  process.on(signal, () => setTimeout(haltThenEnd, GRACE_MS));
}

function haltThenEnd(): void {
  setTimeout(endProcess, HALT_MS);
  try {
    haltMainThread();
  } catch {
    // Node can be built without the inspector. The process must end all the same.
  }
}

/**
 * Exiting frees Node's globals, and a main thread that still ran could crash on them. Only the inspector can interrupt
 * it. The session goes from thread to thread, and opens no port.
 */
function haltMainThread(): void {
  const { Session }: typeof import("node:inspector") = require("node:inspector");
  const session = new Session();
  session.connectToMainThread();
  session.post("Runtime.evaluate", { expression: "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)" });
}

function endProcess(): void {
  try {
    removeFiles(transientFiles);
    if (Atomics.load(hasSaidWhy, 0) === 0) writeSync(2, "error: interrupted\n");
  } finally {
    exitProcess(2);
  }
}

/** In a thread `process.exit` ends only that thread, and a signal cannot choose the exit code. WASI's exit does both. */
function exitProcess(code: number): void {
  try {
    const { WASI }: typeof import("node:wasi") = require("node:wasi");
    const wasi = new WASI({ version: "preview1", returnOnExit: false });
    wasi.initialize({ exports: { memory: new WebAssembly.Memory({ initial: 0 }) } });
    wasi.wasiImport.proc_exit(code);
  } finally {
    // This is reached only where Node has no WASI. The main thread is halted, so nothing else would end the process.
    process.kill(process.pid, "SIGKILL");
  }
}
