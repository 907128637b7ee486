import { closeDriver, createBackend } from "@decguard/backends/internal";
import type { CaseInput, Decision } from "@decguard/contracts";
import { backendsOf, datasetOptions, type LoadedContract, PROPERTY_NAMES } from "@decguard/contracts/internal";
import type { ContractSource } from "../contract/define-contract.js";
import { requireEnoughAnswers } from "../contract/enough-answers.js";
import { noteLowConfidence } from "../contract/low-confidence.js";
import { noteEmptyProperties, readContract } from "../contract/read-contract.js";
import { noteUnfilledVariables } from "../contract/unfilled-variables.js";
import { prepareAudit } from "../golden-audit.js";
import { anyValue, checkSharedOptions } from "../option-schema.js";
import type { ContractOptions } from "../options.js";
import { planCases } from "../test-run/plan.js";

export interface ValidateOptions extends ContractOptions {
  /** Another file or several, read with the contract's settings, or the cases themselves. Default the contract's dataset. */
  dataset?: string | readonly string[] | readonly CaseInput[];
  /** Called with what a person should be told about the contract. By default nothing is shown. */
  onNotice?(message: string): void;
}

export interface ContractSummary {
  decision: Decision & { threshold?: number | undefined };
  hash: string;
  backends: { name: string; provider: string }[];
  /** Null when the contract names none. */
  dataset: { path: string | null; cases: number; labeled: number } | null;
  /** The golden gates that are set, as requirements or warnings. */
  gates: string[];
  /** Those that are enabled. */
  properties: string[];
}

/** `decguard validate`. It rejects with every problem at once, and needs no network and no credential. */
export async function validateContract(
  source: ContractSource,
  options: ValidateOptions = {},
): Promise<ContractSummary> {
  checkSharedOptions(options, { baseDir: anyValue, dataset: anyValue, onNotice: anyValue });
  const loaded = await readContract(source, options, { backend: () => true, paraphraser: true, audit: [] });
  const { contract, decision, hash } = loaded;
  await checkDefaultBackend(loaded);
  const planned = (options.dataset ?? datasetOptions(contract).path) ? await planCases(loaded, options) : undefined;
  if (planned && contract.audit) await prepareAudit(loaded, contract.audit, planned.cases, options);
  noteLowConfidence(loaded, options.onNotice);
  noteUnfilledVariables(loaded, options.onNotice);
  noteEmptyProperties(loaded, options.onNotice);
  return {
    decision,
    hash,
    backends: [...backendsOf(contract)].map(([name, { provider }]) => ({ name, provider })),
    dataset: planned
      ? { path: planned.dataset.path, cases: planned.dataset.n_cases, labeled: planned.dataset.n_labeled }
      : null,
    gates: Object.keys({ ...contract.requirements, ...contract.warnings }),
    properties: PROPERTY_NAMES.filter((name) => contract.properties[name]?.enabled),
  };
}

/** Other backends, such as a fallback that gives only labels, are held to the contract when a run chooses them. */
async function checkDefaultBackend(loaded: LoadedContract): Promise<void> {
  const { contract, decision, baseDir } = loaded;
  if (!contract.backend) return;
  const driver = await createBackend(contract.backend, { name: "default", decision, baseDir });
  await closeDriver(driver).catch(() => {});
  requireEnoughAnswers(loaded, driver.capabilities, {
    golden: true,
    regression: true,
    properties: contract.properties,
  });
}
