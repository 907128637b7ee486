import { reselectIn } from "@decguard/backends/internal";
import { canonicalJson, type Selection, selectionFields } from "@decguard/contracts/internal";
import { reselectBlock } from "@decguard/fuzz/internal";
import type { TestEvidence } from "../documents/test-report.js";

type Settings = Omit<Selection, "labels">;

export function selectsAlike(one: Settings, other: Settings): boolean {
  return canonicalJson(selectionFields(one)) === canonicalJson(selectionFields(other));
}

/** The evidence of a run with each answer under this calibration and threshold. What is not given is taken away. */
export function underSelection(evidence: TestEvidence, settings: Settings): TestEvidence {
  if (selectsAlike(evidence.contract, settings)) return evidence;
  const { threshold: _, calibration: __, ...info } = evidence.contract;
  const contract = { ...info, ...selectionFields(settings) };
  return {
    ...evidence,
    contract,
    results: evidence.results.map((row) => reselectIn(row, contract)),
    properties: evidence.properties && reselectBlock(evidence.properties, contract),
  };
}
