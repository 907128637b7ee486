import type { Asker } from "@decguard/backends/internal";
import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, messageOf, type PropertySettings } from "@decguard/contracts/internal";
import type { Step } from "../schema/step.js";
import type { PaidSource } from "./source.js";

export interface GatherOptions {
  settings: PropertySettings<"paraphrase">;
  seed: number;
  asker: Pick<Asker, "remember">;
  /** Calls in flight, and seconds for each. */
  concurrency: number;
  timeoutS: number;
  signal: AbortSignal | undefined;
  onGathered(): void;
}

/** Each case's paraphrases by its id, or the message of its failure. They go through the journal, as answers do. */
export async function gather(
  source: PaidSource,
  texts: ReadonlyMap<string, string>,
  options: GatherOptions,
): Promise<{ steps: Map<string, Step[]>; failures: Map<string, string> }> {
  const { settings, seed, asker, signal } = options;
  const count = settings.samples;
  const gathered = { steps: new Map<string, Step[]>(), failures: new Map<string, string>() };
  const queue = texts.entries();

  async function lane(): Promise<void> {
    for (const [id, text] of queue) {
      const key = canonicalJson(["paraphrase", settings.source, seed, count, id, text]);
      const compute = () => inTime(options, (signal) => source.steps(text, { count, seed, signal }));
      try {
        gathered.steps.set(id, await asker.remember(key, compute));
      } catch (error) {
        // Anything else comes from the runner, and ends the run.
        if (!(error instanceof ParaphraseError)) throw error;
        gathered.failures.set(id, error.message);
      }
      if (signal?.aborted) throw new DecGuardError("interrupted", "interrupted");
      options.onGathered();
    }
  }

  try {
    await source.prepare?.();
    await Promise.all(Array.from({ length: options.concurrency }, lane));
    return gathered;
  } finally {
    await source.close?.();
  }
}

class ParaphraseError extends Error {}

/** Gives up when time runs out or the run is interrupted, whether or not `work` heeds its signal. */
function inTime<Value>({ timeoutS, signal }: GatherOptions, work: (signal: AbortSignal) => Promise<Value>) {
  const call = new AbortController();
  const interrupt = () => call.abort("interrupted");
  const timer = setTimeout(
    () => call.abort(`no paraphrase within ${timeoutS} s`),
    Math.min(timeoutS * 1000, 2 ** 31 - 1),
  );
  signal?.addEventListener("abort", interrupt);
  return new Promise<Value>((resolve, reject) => {
    call.signal.addEventListener("abort", () => reject(call.signal.reason));
    work(call.signal).then(resolve, reject);
  })
    .catch((error) => Promise.reject(new ParaphraseError(messageOf(error))))
    .finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", interrupt);
    });
}
