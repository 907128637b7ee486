import { DecGuardError } from "@decguard/contracts";
import type { CaseResult } from "../documents/test-report.js";

/** A run in which every case failed says nothing of the model, so it gets no verdict. */
export function requireAnyAnswer(results: readonly Pick<CaseResult, "error">[]): void {
  const error = results[0]?.error;
  if (error && results.every((row) => row.error)) {
    throw new DecGuardError("backend", `every case failed, the first as ${error.kind}: ${error.message}`);
  }
}
