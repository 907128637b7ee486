// Release 0.1.0 sent a changed request under its case's own id. Its answers are kept, since they were paid for.
import { isObject } from "@decguard/contracts/internal";
import { type Document, isDocumentKind } from "@decguard/reports";
import type { DocumentOptions } from "./options.js";

type OnNotice = DocumentOptions["onNotice"];

const DOUBT = "pairs that 0.1.0 sent under their case's own id, so a server that caches by id passed them untried";

/** `fresh` is `stored`, verified. */
export function noteSharedIdsInReport(stored: unknown, fresh: Document, name: string, onNotice: OnNotice): void {
  if (!isObject(stored) || stored.judge_version !== 1 || !isDocumentKind(fresh, "test")) return;
  if (fresh.backend.provider === "mock" || !fresh.properties?.summaries.some(({ evaluated }) => evaluated > 0)) return;
  onNotice?.(`${name} holds ${DOUBT}; if yours does, run the properties again`);
}
