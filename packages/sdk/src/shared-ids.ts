// Release 0.1.0 sent a changed request under its case's own id. Its answers are kept, since they were paid for.
import { SHARED_ID_PAIRS } from "@decguard/backends/internal";
import { isObject } from "@decguard/contracts/internal";
import { type Document, isDocumentKind } from "@decguard/reports";
import type { DocumentOptions } from "./options.js";

type OnNotice = DocumentOptions["onNotice"];

/** `fresh` is `stored`, verified. */
export function noteSharedIdsInReport(stored: unknown, fresh: Document, name: string, onNotice: OnNotice): void {
  if (!isObject(stored) || stored.judge_version !== 1 || !isDocumentKind(fresh, "test")) return;
  if (fresh.backend.provider === "mock" || !fresh.properties?.summaries.some(({ evaluated }) => evaluated > 0)) return;
  onNotice?.(`${name} holds ${SHARED_ID_PAIRS}; if yours does, run the properties again`);
}
