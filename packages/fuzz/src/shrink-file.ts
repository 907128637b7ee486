import { shippedFile } from "@decguard/contracts/internal";

/** The file that a shrinking thread runs. It throws if DecGuard was bundled without it. */
export function shrinkWorkerFile(): URL {
  return shippedFile("shrink-worker.js", import.meta.url, "shrinking failures", "set minimize to false");
}
