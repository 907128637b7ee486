import { once } from "node:events";
import type { MessagePort } from "node:worker_threads";
import { answerOf } from "@decguard/backends/internal";
import { type ShrinkJob, type Shrunk, shrink } from "./shrink/search.js";

/** A search has one question out at a time, so the next message on its port is the answer. */
export default function shrinkOverPort({ job, port }: { job: ShrinkJob; port: MessagePort }): Promise<Shrunk> {
  return shrink(job, async (request) => {
    port.postMessage(request);
    const [answered] = await once(port, "message");
    return answerOf(answered);
  });
}
