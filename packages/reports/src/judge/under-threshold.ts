import { reselectIn } from "@decguard/backends/internal";
import { thresholdField } from "@decguard/contracts/internal";
import { reselectBlock } from "@decguard/fuzz/internal";
import type { TestEvidence } from "../documents/test-report.js";

/** The evidence of a run with each label selected by `threshold`, or with none by the top probability. */
export function underThreshold(evidence: TestEvidence, threshold: number | undefined): TestEvidence {
  const { threshold: stored, ...info } = evidence.contract;
  if (stored === threshold) return evidence;
  const contract = { ...info, ...thresholdField({ threshold }) };
  return {
    ...evidence,
    contract,
    results: evidence.results.map((row) => reselectIn(row, contract)),
    properties: evidence.properties && reselectBlock(evidence.properties, contract),
  };
}
