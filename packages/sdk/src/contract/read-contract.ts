import type { Check } from "@decguard/audit";
import { auditDefaults, reviewAudit } from "@decguard/audit/internal";
import { OWN_CODE, providerSchemas, reviewBackend } from "@decguard/backends/internal";
import { backendsOf, datasetOptions, type LoadedContract, loadContract, pathFrom } from "@decguard/contracts/internal";
import { paraphraserSchemas, reviewParaphraser } from "@decguard/fuzz/internal";
import type { ContractOptions } from "../options.js";
import type { ContractSource } from "./define-contract.js";

/** What a command is going to use. A plugin's settings are checked only if it is used, because that imports it. */
export interface Uses {
  backend?(name: string): boolean;
  paraphraser?: boolean;
  /** Present if the audit runs. It holds the checks that are given in code, and may be empty. */
  audit?: readonly Check[];
}

/** Loads a contract, and has each provider and check validate its own settings. `uses` does not affect the hash. */
export function readContract(source: ContractSource, { baseDir }: ContractOptions, uses: Uses = {}) {
  return loadContract(source, {
    baseDir,
    owners: {
      backend: async (config, context) =>
        providerSchemas.has(config.provider) || config.provider === OWN_CODE || uses.backend?.(context.name)
          ? reviewBackend(config, context)
          : { issues: [] },
      paraphraser: async (config, context) =>
        uses.paraphraser
          ? reviewParaphraser(config, context)
          : { issues: [], schema: paraphraserSchemas.get(config.provider) },
      audit: async (settings, { baseDir }) =>
        uses.audit
          ? reviewAudit(settings, { baseDir, checks: uses.audit })
          : { issues: [], schema: auditDefaults(settings, { baseDir }) },
    },
  });
}

/** For a command that works on stored documents, and may be given a contract to judge them by. */
export async function readGivenContract(options: ContractOptions & { contract?: ContractSource }) {
  return options.contract === undefined ? undefined : readContract(options.contract, options);
}

/** The contract's own file and those that it names, none of which an output may replace. */
export function filesOf(loaded: LoadedContract | undefined): string[] {
  if (!loaded) return [];
  const { path, baseDir, contract, extended } = loaded;
  const named = [
    ...[datasetOptions(contract).path].flat(),
    contract.audit?.reference,
    contract.audit?.model_card,
    contract.properties.paraphrase?.source.path,
    ...[...backendsOf(contract).values()].map((backend) => backend.path),
  ];
  return [
    ...(path ? [path] : []),
    ...extended,
    ...named.flatMap((name) => (typeof name === "string" ? pathFrom(baseDir, name) : [])),
  ];
}

export function noteEmptyProperties({ emptyProperties }: LoadedContract, onNotice?: (message: string) => void): void {
  for (const name of emptyProperties) {
    onNotice?.(`properties.${name} has nothing after it, so it does not run; give it a limit, such as max_flip_rate`);
  }
}
