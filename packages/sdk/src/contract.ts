import type { Check } from "@decguard/audit";
import { reviewAudit } from "@decguard/audit/internal";
import { providerSchemas, reviewBackend } from "@decguard/backends/internal";
import { backendsOf, datasetOptions, type LoadedContract, loadContract, pathFrom } from "@decguard/contracts/internal";
import { paraphraserSchemas, reviewParaphraser } from "@decguard/fuzz/internal";
import type { ContractSource } from "./define-contract.js";
import type { ContractOptions } from "./options.js";

/** What a command is going to use. Only that is checked if checking it would import a plugin. */
export interface Uses {
  backend?(name: string): boolean;
  paraphraser?: boolean;
  /** With the checks that are given in code. */
  audit?: readonly Check[];
}

/** Loads a contract with each owner checking its own settings. The hash is the same whatever is used. */
export function readContract(source: ContractSource, { baseDir }: ContractOptions, uses: Uses = {}) {
  return loadContract(source, {
    baseDir,
    owners: {
      backend: async (config, context) =>
        providerSchemas.has(config.provider) || uses.backend?.(context.name)
          ? reviewBackend(config, context)
          : { issues: [] },
      paraphraser: async (config, context) =>
        uses.paraphraser
          ? reviewParaphraser(config, context)
          : { issues: [], schema: paraphraserSchemas.get(config.provider) },
      audit: (settings, { baseDir }) =>
        reviewAudit(uses.audit ? settings : { ...settings, checks: {}, require: [], only: [] }, {
          baseDir,
          checks: uses.audit,
        }),
    },
  });
}

/** The contract's own file and those that it names, none of which an output may replace. */
export function filesOf({ path, baseDir, contract }: LoadedContract): string[] {
  const named = [
    datasetOptions(contract).path,
    contract.audit?.reference,
    contract.audit?.model_card,
    contract.properties.paraphrase?.source.path,
    ...[...backendsOf(contract).values()].map((backend) => backend.path),
  ];
  return [
    ...(path ? [path] : []),
    ...named.flatMap((name) => (typeof name === "string" ? pathFrom(baseDir, name) : [])),
  ];
}
