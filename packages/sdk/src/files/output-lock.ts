// Two runs with one JSON output would share its journal, and the last to end would replace the other's report.

import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { dirname, resolve } from "node:path";
import { DecGuardError } from "@decguard/contracts";
import { announceTransient, fileFault, isObject, optionName } from "@decguard/contracts/internal";
import { usageError } from "../option-schema.js";
import type { DocumentOptions } from "../options.js";
import { jsonOutputs } from "./output.js";

/** A run on another machine cannot be asked whether it is alive, so it counts as dead after this long without a write. */
const SILENCE_MS = 60_000;

export const journalOf = (output: string) => `${output}.journal`;
const lockOf = (output: string) => `${output}.lock`;

/** Takes the JSON outputs of a run, or throws if another run has one of them. */
export type Lock = (options: DocumentOptions) => void;

/** Every output that `use` locks stays locked until it ends. A run that is killed leaves a lock that the next takes over. */
export async function withOutputLocks<Result>(use: (lock: Lock) => Promise<Result>): Promise<Result> {
  const held = new Map<string, () => void>();
  try {
    return await use((options) => {
      for (const output of jsonOutputs(options)) {
        if (held.has(output)) continue;
        take(output);
        held.set(output, announceTransient(resolve(lockOf(output))));
      }
    });
  } finally {
    for (const [output, takeBack] of held) {
      takeBack();
      rmSync(lockOf(output), { force: true });
    }
  }
}

function take(output: string): void {
  if (create(output)) return;
  if (!isInUse(output)) {
    rmSync(lockOf(output), { force: true });
    if (create(output)) return;
  }
  const advice = `wait for it, or give this one another ${optionName("output")}; if there is none, remove ${lockOf(output)}`;
  throw usageError(`another run is writing ${output}; ${advice}`);
}

/** False if the lock exists. */
function create(output: string): boolean {
  try {
    mkdirSync(dirname(output), { recursive: true });
    writeFileSync(lockOf(output), `${process.pid} ${hostname()}`, { flag: "wx" });
    return true;
  } catch (cause) {
    if (isObject(cause) && cause.code === "EEXIST") return false;
    throw new DecGuardError("usage", `cannot write ${lockOf(output)}: ${fileFault(cause)}`, { cause });
  }
}

function isInUse(output: string): boolean {
  const changedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
  const lockedAt = changedAt(lockOf(output));
  if (lockedAt === -Infinity) return false;
  const [pid, host] = readFileSync(lockOf(output), "utf8").split(" ");
  if (host !== hostname()) return Math.max(lockedAt, changedAt(journalOf(output))) > Date.now() - SILENCE_MS;
  // In a container that was restarted, the dead run may have had the id that this process has.
  if (Number(pid) === process.pid) return lockedAt >= Date.now() - process.uptime() * 1000;
  return isRunning(Number(pid));
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 is never delivered. It only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return isObject(error) && error.code === "EPERM";
  }
}
