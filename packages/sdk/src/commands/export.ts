import { readFile } from "node:fs/promises";
import {
  backendsOf,
  calibrationOf,
  fallbacksOf,
  itemAt,
  type LoadedContract,
  listOf,
  optionName,
} from "@decguard/contracts/internal";
import type { PolicySpec } from "@decguard/policy";
import { checkWritable, writeWhole } from "@decguard/reports/internal";
import type { ContractSource } from "../contract/define-contract.js";
import { noteLowConfidence } from "../contract/low-confidence.js";
import { policySpec, requirePolicy } from "../contract/policy-spec.js";
import { filesOf, readContract } from "../contract/read-contract.js";
import { noSuchBackend } from "../model/open-model.js";
import { anyValue, checkSharedOptions, type OptionSchema, usageError } from "../option-schema.js";
import type { ContractOptions } from "../options.js";

export interface ExportOptions extends ContractOptions {
  /** The file to write: TypeScript for `.ts` and `.mts`, and otherwise JSON. By default none is written. */
  output?: string;
  /** Compares `output` with the contract instead of writing it. Default false. */
  check?: boolean;
  /** The declared backend that the application asks first, whose calibration is exported. Default `default`. */
  backend?: string;
  /** Includes the decision's `description` and `descriptions`. Default false. */
  withQuestion?: boolean;
  /** Called with what a person should be told about the contract. By default nothing is shown. */
  onNotice?(message: string): void;
}

const EXPORT_OPTIONS: OptionSchema<ExportOptions> = {
  baseDir: anyValue,
  output: anyValue,
  check: anyValue,
  backend: anyValue,
  withQuestion: anyValue,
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
  const { output, check = false, withQuestion } = options;
  if (check && output === undefined)
    throw usageError(`${optionName("check")} needs the ${optionName("output", "-o FILE")} to compare with`);
  const loaded = await readContract(source, options);
  const backend = firstBackend(loaded, options);
  const spec = policySpec(loaded, { backend, policy: requirePolicy(loaded), withQuestion });
  noteLowConfidence(loaded, options.onNotice);
  const json = JSON.stringify(spec, null, 2);
  const text = output && /\.m?ts$/i.test(output) ? asModule(json) : `${json}\n`;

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

/** The backend that the application asks first. It matters only for its calibration, which is never guessed. */
function firstBackend(loaded: LoadedContract, { backend, onNotice }: ExportOptions): string {
  const { contract } = loaded;
  const declared = [...backendsOf(contract).keys()];
  if (backend !== undefined) {
    if (backend === "default" || declared.includes(backend)) return backend;
    throw noSuchBackend(backend, declared);
  }
  const policy = requirePolicy(loaded);
  const fallbacks = fallbacksOf(policy);
  const candidates = declared.filter((name) => !fallbacks.includes(name));
  const others = candidates.filter((name) => name !== "default" && calibrationOf(contract, name));
  // When the routes fall back to the default backend, its calibration belongs to the second stage.
  const isDefaultSecond = fallbacks.includes("default") && candidates.length > 0;
  const isDefaultCalibrated = calibrationOf(contract, "default") !== undefined;
  if (others.length === 0 && !(isDefaultSecond && isDefaultCalibrated)) return "default";

  const advice = `name the backend that the application asks first with ${optionName("backend")}`;
  if (candidates.includes("default") || (isDefaultCalibrated && !isDefaultSecond)) {
    onNotice?.(
      `the export is for the default backend, without the calibration of ${listOf(others)}; to change that, ${advice}`,
    );
    return "default";
  }
  if (candidates.length === 1) return itemAt(candidates, 0);
  throw usageError(`${listOf(isDefaultSecond ? declared : candidates)} differ in their calibration; ${advice}`);
}

/** In an object literal, a plain `"__proto__"` key would set the prototype, and that label's entry would be lost. */
function asModule(json: string): string {
  const literal = json.replace(/^( *)"__proto__":/gm, '$1["__proto__"]:');
  return `// Written by decguard export. To change it, edit the contract and export again.\nexport default ${literal} as const;\n`;
}

/** What a file says, whatever a code formatter did to its spacing, quotes and commas. */
function tokensOf(text: string): string {
  const tokens = text.match(/\/\/.*|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w.+-]+|[^\s,;]/g) ?? [];
  return tokens
    .filter((token) => !token.startsWith("//"))
    .map((token) => token.replace(/^["'](.*)["']$/s, "$1").replace(/\\(["'])/g, "$1"))
    .join("\n");
}
