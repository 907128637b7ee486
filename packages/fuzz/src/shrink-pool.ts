import { availableParallelism } from "node:os";
import { MessageChannel } from "node:worker_threads";
import type { Asker } from "@decguard/backends/internal";
import { Piscina } from "piscina";
import type { ShrinkJob, Shrunk } from "./shrink/search.js";
import { shrinkWorkerFile } from "./shrink-file.js";
import type { Request } from "./steps.js";

/** Searches mostly wait for the model, so a few threads hold them all. */
const defaultWorkers = () => Math.min(4, Math.max(1, availableParallelism() - 1));

/** Runs each search in a worker, and answers its questions here, where the model is. */
export async function shrinkAll(
  jobs: readonly (ShrinkJob & { caseId: string })[],
  asker: Asker,
  workers = defaultWorkers(),
): Promise<Shrunk[]> {
  const threads = Math.min(workers, jobs.length);
  const pool = new Piscina({
    filename: shrinkWorkerFile().href,
    minThreads: threads,
    maxThreads: threads,
    concurrentTasksPerWorker: Math.ceil(jobs.length / threads),
    // A worker that blocks while it waits for a task would not hear the answers to its other searches.
    atomics: "disabled",
    // The host's flags, such as --input-type or a loader, are not meant for this file.
    execArgv: [],
  });

  function run(job: (typeof jobs)[number]): Promise<Shrunk> {
    const { port1: here, port2: port } = new MessageChannel();
    return new Promise<Shrunk>((resolve, reject) => {
      here.on("message", (request: Request) => {
        asker
          .ask({ caseId: job.caseId, ...request, variant: true })
          .then((answered) => here.postMessage(answered))
          .catch(reject);
      });
      pool.run({ job, port }, { transferList: [port] }).then(resolve, reject);
    }).finally(() => here.close());
  }

  try {
    return await Promise.all(jobs.map(run));
  } finally {
    await pool.destroy();
  }
}
