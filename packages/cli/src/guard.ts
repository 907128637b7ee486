import { writeSync } from "node:fs";
import { errorText } from "./errors.js";
import type { Host } from "./host.js";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** How long a run that has failed may take to close its backend. After a signal, the watchdog allows less. */
const STOP_MS = 3000;
/** How long after the verdict a plugin's leftover timers and sockets may keep the process, and still fail it. */
const LINGER_MS = 1000;

/**
 * Runs `main` so that the process exits with its code only if it returned one and nothing else went wrong. Plugins run
 * in this process: they may throw from a timer, never settle, call `process.exit` or write to standard output.
 */
export function guardProcess(main: (host: Host) => Promise<number>): void {
  const stop = new AbortController();
  let verdict: number | undefined;
  let scrub = (text: string) => text;
  const exitAfter = (ms: number) => setTimeout(() => process.exit(), ms).unref();

  function fail(error: unknown): void {
    if (stop.signal.aborted) return;
    process.stderr.write(scrub(errorText(error)));
    stop.abort(error);
    exitAfter(STOP_MS);
  }

  process.on("exit", () => {
    if (verdict === undefined && !stop.signal.aborted) {
      writeSync(2, "error: the run ended with no verdict; a plugin called process.exit or never answered\n");
    }
    process.exitCode = stop.signal.aborted ? 2 : (verdict ?? 2);
  });
  // Some libraries add a handler that throws again, which would exit with 7. The monitor runs first, and removes it.
  process.on("uncaughtExceptionMonitor", () =>
    process.removeAllListeners("uncaughtException").on("uncaughtException", fail),
  );
  process.on("unhandledRejection", fail);
  for (const signal of SIGNALS) {
    process.on(signal, () => (stop.signal.aborted ? process.exit() : fail("interrupted")));
  }

  const host: Host = {
    out: takeStdout(fail),
    err: (text) => void process.stderr.write(text),
    stdin: () => process.stdin,
    colour: process.stdout.isTTY === true && process.stdout.hasColors(),
    width: process.stdout.columns || undefined,
    errWidth: process.stderr.isTTY ? process.stderr.columns || 80 : undefined,
    signal: stop.signal,
    async watchSignals() {
      (await import("./watchdog.js")).startWatchdog(SIGNALS, stop.signal);
    },
    scrubCrashesWith(given) {
      scrub = given;
    },
  };
  main(host).then((code) => {
    verdict = code;
    exitAfter(LINGER_MS);
  }, fail);
}

/** Sends whatever others write to standard output to standard error, and returns the one way to the real thing. */
function takeStdout(fail: (error: unknown) => void): Host["out"] {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  // A reader that has seen enough, such as `head`, does not change the verdict.
  process.stdout.on(
    "error",
    (error: NodeJS.ErrnoException) =>
      error.code === "EPIPE" || fail(`cannot write to standard output: ${error.message}`),
  );
  process.stderr.on("error", () => {});
  return (text) => new Promise((resolve) => write(text, () => resolve()));
}
