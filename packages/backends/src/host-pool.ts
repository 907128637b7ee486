import { DecGuardError } from "@decguard/contracts";
import { messageOf, shippedFile } from "@decguard/contracts/internal";
import type { Piscina } from "piscina";
import type { BackendInfo } from "./backend-info.js";
import { CLOSE_TIMEOUT_S, LOAD_TIMEOUT_S, withDeadline } from "./deadline.js";
import type { Driver } from "./driver.js";
import { TimedFailure, timedOut } from "./errors.js";
import type { Recipe, Task, TaskResult } from "./hosted.js";
import { keepText, redact } from "./redact.js";
import { Slots } from "./runner/slots.js";

/** One thread with one instance. It is a pool of one, so that a task can be sent to this very thread. */
class Thread {
  #pool: Piscina<Task, TaskResult> | undefined;
  #ending: Promise<unknown> = Promise.resolve();
  #busy = false;

  constructor(readonly recipe: Recipe) {}

  /** A thread that crashes or runs out of time is ended, and the next task starts another. */
  async run(task: Task, seconds: number, stop?: AbortSignal): Promise<TaskResult> {
    this.#busy = true;
    let result: TaskResult;
    let start = performance.now();
    const failure = (error: unknown) => (timedOut(error) ? new TimedFailure(error, performance.now() - start) : error);
    try {
      const pool = this.#pool ?? (await this.#start(stop));
      start = performance.now();
      result = await withDeadline(seconds, stop, () => pool.run(task));
    } catch (error) {
      this.#end();
      throw failure(error);
    } finally {
      this.#busy = false;
    }
    if (result.error) throw failure(result.error);
    return result;
  }

  async close(): Promise<void> {
    try {
      // Within the time that the runner gives to closing, so that the thread is gone when that returns.
      if (this.#pool && !this.#busy) await this.run({ job: "close" }, CLOSE_TIMEOUT_S - 1);
    } finally {
      this.#end();
      await this.#ending;
    }
  }

  async #start(stop: AbortSignal | undefined): Promise<Piscina<Task, TaskResult>> {
    const { Piscina } = await import("piscina");
    stop?.throwIfAborted();
    const pool = new Piscina<Task, TaskResult>({
      filename: shippedFile("host-worker.js", import.meta.url, "a backend with workers", "leave out workers").href,
      workerData: this.recipe,
      minThreads: 1,
      maxThreads: 1,
      // With atomics an idle thread blocks, which would hold up the plugin's timers and its output.
      atomics: "disabled",
    });
    this.#pool = pool;
    // The plugin threw while the thread was idle. No case was waiting, so none is lost.
    pool.on("error", () => this.#pool === pool && this.#end());
    const { error } = await withDeadline(LOAD_TIMEOUT_S, stop, () => pool.run({ job: "load" }));
    if (error) throw error;
    return pool;
  }

  #end(): void {
    this.#ending = Promise.allSettled([this.#ending, this.#pool?.destroy()]);
    this.#pool = undefined;
  }
}

/** Moves a plugin's or a module's calls to `count` threads. `local` is an instance on this thread, which is never asked. */
export function host(local: Driver, count: number, recipe: Recipe): Driver {
  const threads = Array.from({ length: count }, () => new Thread(recipe));
  const idle = [...threads];
  const slots = new Slots(count);
  const scrub = local.scrub ?? keepText;
  let info: BackendInfo | undefined;

  async function onIdleThread(task: Task, seconds: number, stop: AbortSignal): Promise<TaskResult> {
    await slots.take();
    const thread = idle.pop();
    if (!thread) throw new Error("a slot was free, but no thread was idle");
    try {
      stop.throwIfAborted();
      const result = await thread.run(task, seconds, stop);
      info = result.info ?? info;
      return result;
    } finally {
      idle.push(thread);
      slots.release();
    }
  }

  const onEveryThread = (task: Task, seconds: number, stop: AbortSignal) =>
    Promise.all(threads.map(() => onIdleThread(task, seconds, stop)));

  return {
    ...local,
    describe() {
      if (!info) return local.describe();
      const { model, model_version, details } = info;
      const scrubbed = { model: model && scrub(model), model_version: model_version && scrub(model_version) };
      return { ...info, ...scrubbed, details: redact(details, scrub) };
    },
    async prepare(signal) {
      await onEveryThread({ job: "load" }, LOAD_TIMEOUT_S, signal).catch((error) => {
        const why = scrub(messageOf(error));
        const source = "module" in recipe ? recipe.module.file : recipe.entry.package;
        throw new DecGuardError("plugin", `${source} failed to load in a worker thread: ${why}`);
      });
    },
    async call({ signal, ...request }, { timeout_s }) {
      const { reply } = await onIdleThread({ job: "predict", request }, timeout_s, signal);
      if (!reply) throw new Error("a thread gave neither a reply nor an error");
      return reply;
    },
    async healthcheck(signal, { timeout_s }) {
      const all = (await onEveryThread({ job: "healthcheck" }, timeout_s, signal)).map(({ health }) => health);
      return all.find((health) => health?.status === "unhealthy") ?? all[0] ?? { status: "unknown" };
    },
    async close() {
      const closed = await Promise.allSettled([local.close?.(), ...threads.map((thread) => thread.close())]);
      for (const outcome of closed) if (outcome.status === "rejected") throw outcome.reason;
    },
  };
}
