import { readFile } from "node:fs/promises";
import { DecGuardError } from "@decguard/contracts";
import {
  LABELS_KEY,
  type LoadedContract,
  optionName,
  type PolicyTable,
  thresholdField,
} from "@decguard/contracts/internal";
import type { PolicySpec, RouteSpec } from "@decguard/policy";
import { takesEverything } from "@decguard/policy/internal";
import { checkWritable, writeWhole } from "@decguard/reports/internal";
import { filesOf, readContract } from "../contract.js";
import type { ContractSource } from "../define-contract.js";
import { noteLowConfidence } from "../low-confidence.js";
import { anyValue, checkSharedOptions, type OptionSchema } from "../option-schema.js";
import type { ContractOptions } from "../options.js";

export interface ExportOptions extends ContractOptions {
  /** The file to write: TypeScript for `.ts` and `.mts`, and otherwise JSON. By default none is written. */
  output?: string;
  /** Compares `output` with the contract instead of writing it. Default false. */
  check?: boolean;
  /** Called with what a person should be told about the contract. By default nothing is shown. */
  onNotice?(message: string): void;
}

const EXPORT_OPTIONS: OptionSchema<ExportOptions> = {
  baseDir: anyValue,
  output: anyValue,
  check: anyValue,
  onNotice: anyValue,
};

export interface ExportedPolicy {
  /** For `createPolicy`. */
  spec: PolicySpec;
  text: string;
  /** With `check`: whether `output` is missing or holds another policy. */
  stale: boolean;
}

/** `decguard export`. The file holds only what routing needs, so other edits to the contract leave it as it is. */
export async function exportPolicy(source: ContractSource, options: ExportOptions = {}): Promise<ExportedPolicy> {
  checkSharedOptions(options, EXPORT_OPTIONS);
  const { output, check = false } = options;
  if (check && output === undefined)
    throw new DecGuardError(
      "usage",
      `${optionName("check")} needs the ${optionName("output", "-o FILE")} to compare with`,
    );
  const loaded = await readContract(source, options);
  const spec = policySpec(loaded);
  noteLowConfidence(loaded, options.onNotice);
  const json = JSON.stringify(spec, null, 2);
  const text =
    output && /\.m?ts$/i.test(output)
      ? `// Written by decguard export. To change it, edit the contract and export again.\nexport default ${json} as const;\n`
      : `${json}\n`;

  if (output !== undefined && check) {
    const stored = await readFile(output, "utf8").catch(() => "");
    return { spec, text, stale: tokensOf(stored) !== tokensOf(text) };
  }
  if (output !== undefined) {
    await checkWritable([output], filesOf(loaded));
    await writeWhole(output, [text]);
  }
  return { spec, text, stale: false };
}

export function requirePolicy({ contract }: LoadedContract): PolicyTable {
  if (contract.policy) return contract.policy;
  throw new DecGuardError(
    "contract",
    "the contract has no policy; add one, such as policy: {routes: [{action: accept}]}",
  );
}

export function policySpec(loaded: LoadedContract): PolicySpec {
  const { name, type, labels, threshold } = loaded.decision;
  const { routes, after_fallback } = requirePolicy(loaded);
  const spec = {
    decision: { name, type, [LABELS_KEY[type]]: labels, ...thresholdField({ threshold }) },
    evaluation: { probability_tolerance: loaded.contract.evaluation.probability_tolerance },
    policy: {
      routes: withoutIdleCatchAll(routes),
      ...(after_fallback && { after_fallback: withoutIdleCatchAll(after_fallback) }),
    },
  };
  return { policy_version: needsVersion2(spec) ? "2" : "1", ...spec };
}

/** A runtime of version 1 must refuse a file that it cannot apply in full. Any other file stays fit for it. */
function needsVersion2({ decision, policy }: PolicySpec): boolean {
  const routes = policy?.routes ?? [];
  if (policy?.after_fallback) return true;
  return decision.threshold !== undefined || routes.some(({ when }) => when?.probability_gte !== undefined);
}

/** `confidence_gte: 0` is the real catch-all. Written as one, it routes the same in a runtime of any version. */
function withoutIdleCatchAll(routes: readonly RouteSpec[]): readonly RouteSpec[] {
  const lastUsed = routes.at(-2);
  if (!lastUsed || !takesEverything(lastUsed)) return routes;
  const { when: _, ...catchAll } = lastUsed;
  return [...routes.slice(0, -2), catchAll];
}

/** What a file says, whatever a code formatter did to its spacing, quotes and commas. */
function tokensOf(text: string): string {
  const tokens = text.match(/\/\/.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.+-]+|[^\s,;]/g) ?? [];
  return tokens
    .filter((token) => !token.startsWith("//"))
    .map((token) => token.replace(/^["'](.*)["']$/s, "$1").replace(/\\(["'])/g, "$1"))
    .join("\n");
}
