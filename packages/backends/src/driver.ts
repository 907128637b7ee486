import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, type Evaluation, sha256 } from "@decguard/contracts/internal";
import type { BackendInfo, Health } from "./backend-info.js";
import { CLOSE_TIMEOUT_S, withDeadline } from "./deadline.js";
import { BackendTimeout } from "./errors.js";
import type { Price } from "./price.js";
import type { Scrub } from "./redact.js";
import type { Capabilities, DecisionRequest } from "./request.js";

/** The contract's. `timeout_s` is for plugin and callable backends. */
export type Limits = Pick<Evaluation, "timeout_s" | "probability_tolerance">;

/** What a model gave back, not yet validated. */
export interface Reply {
  prediction: unknown;
  /** Null when it is not known. */
  latencyMs: number | null;
}

/**
 * A backend as the runner drives it. Built-in providers are drivers, and other people's code is wrapped in one. So a
 * driver can be trusted: it changes nothing that it is given, keeps its own time limit, and gives up when the signal
 * aborts.
 */
export interface Driver {
  capabilities: Capabilities;
  describe(): BackendInfo;
  /** JSON that differs whenever the answers could. A journal is resumed only under the same identity. */
  identity(): unknown;
  /**
   * The same, as shards on several machines can compare it. Default `identity`. Journals of 0.1.0 hold a hash of that
   * one, so whatever else tells two models apart goes here.
   */
  fingerprint?(): unknown;
  /**
   * What decides the answers, and so whether they may be cached: the "settings" that `identity` holds, or a "recording"
   * that costs nothing to read again. By default it is code, which can be edited with no change in `identity`.
   */
  answersFrom?: "settings" | "recording";
  /** Set when the model is never sent the id of a case. */
  ignoresCaseId?: boolean;
  /** No part of the identity: the runner applies it after the journal, so a new price loses no answer. */
  price?: Price | undefined;
  /** Work that is no call's latency, such as reading credentials. A failure ends the run. */
  prepare?(signal: AbortSignal): Promise<void>;
  call(request: DecisionRequest, limits: Limits): Promise<Reply>;
  healthcheck?(signal: AbortSignal, limits: Limits): Promise<Health>;
  /** Why no answer of this run can be used, once that is known. It is asked after a failed call, and after `close`. */
  whyUnusable?(): string | undefined;
  scrub?: Scrub;
  close?(): Promise<void>;
}

/** A hash that differs between two configurations whose answers could. No credential from the environment is in it. */
export function fingerprintOf(driver: Driver): string {
  return sha256(canonicalJson(driver.fingerprint?.() ?? driver.identity()));
}

const LONGEST_MESSAGE = 2000;

/** A backend's words with no credential in them, and of a length that a report can hold for every case. */
export function printable(driver: Driver, message: string): string {
  const scrubbed = driver.scrub?.(message) ?? message;
  return scrubbed.length > LONGEST_MESSAGE ? `${scrubbed.slice(0, LONGEST_MESSAGE)}…` : scrubbed;
}

export function throwIfUnusable(driver: Driver): void {
  const why = driver.whyUnusable?.();
  if (why) throw new DecGuardError("backend", printable(driver, why));
}

/** Rejects if closing fails or hangs. */
export async function closeDriver(driver: Driver): Promise<void> {
  try {
    await withDeadline(CLOSE_TIMEOUT_S, undefined, () => driver.close?.());
  } catch (error) {
    throw error instanceof BackendTimeout ? new Error(`close() took more than ${CLOSE_TIMEOUT_S} s`) : error;
  }
}

export const SEES_ALL: Capabilities = Object.freeze({ seesLabels: true, seesInput: true });

export async function timed(predict: () => unknown): Promise<Reply & { latencyMs: number }> {
  const start = performance.now();
  const prediction = await predict();
  return { prediction, latencyMs: performance.now() - start };
}
