import { dirname } from "node:path";
import type { z } from "zod";
import { decisionOf, defaultTolerance, type JudgedDecision, resolveAudit } from "../decision/decision.js";
import { contentHash } from "../files/content-hash.js";
import { below, type Issue, type Path } from "../messages/issues.js";
import { checkRules } from "../rules/rules.js";
import type { AuditSettings } from "../schema/audit.js";
import type { BackendConfig } from "../schema/backend.js";
import { contractSchema, type ParsedContract, type ResolvedContract } from "../schema/contract.js";
import type { ParaphraserConfig } from "../schema/properties.js";
import { type ContractSections, contractHash, essentialsOf, hashOfVariant } from "./contract-hash.js";
import { withExtended } from "./extends.js";
import { emptyProperties, normalise } from "./normalise.js";
import { salvage } from "./salvage.js";
import { invalid, MOST_SHOWN, objectSource, readSource } from "./source.js";

export interface LoadedContract {
  contract: ResolvedContract;
  decision: JudgedDecision;
  hash: string;
  /** What the hash is of: the contract without the settings that equal their defaults. */
  essentials: unknown;
  /** The hash that the contract would have with these sections in place of its own. */
  hashWith(sections: ContractSections): string;
  /** The hash of some files as they are now. It is given here so that those who judge by a contract read no file. */
  contentHash(files: readonly string[]): string | undefined;
  /** As it was given. Null for a contract built in code. */
  path: string | null;
  /** The folder that paths in the contract are relative to. */
  baseDir: string;
  /** The files that it extends. */
  extended: string[];
  /** Properties that are named with nothing after them, and so do not run. */
  emptyProperties: string[];
}

/** What the owner of some settings finds wrong with them, and their schema if it has one. Paths start at the map. */
export interface SettingsReview {
  issues: Issue[];
  schema?: z.ZodType;
}

/** The settings of providers, paraphrasers and checks are open maps here. Their owners live in higher packages. */
export interface SettingsOwners {
  backend?(
    config: BackendConfig,
    context: { name: string; decision: JudgedDecision; baseDir: string; tolerance: number },
  ): Promise<SettingsReview>;
  paraphraser?(config: ParaphraserConfig, context: { baseDir: string }): Promise<SettingsReview>;
  audit?(settings: AuditSettings, context: { baseDir: string }): Promise<SettingsReview>;
}

interface LoadOptions {
  /** For a contract built in code. Default the working folder. */
  baseDir?: string;
  owners?: SettingsOwners;
}

/** Reads a contract from a path or an object, or throws with every problem in it. */
export async function loadContract(from: string | object, options: LoadOptions = {}): Promise<LoadedContract> {
  const path = typeof from === "string" ? from : null;
  const baseDir = path === null ? (options.baseDir ?? ".") : dirname(path);
  const { source, files } = await withExtended(path === null ? objectSource(from) : await readSource(path), baseDir);
  const { value: parsed, issues } = salvage(contractSchema, normalise(source));
  if (!parsed || issues.length > MOST_SHOWN) throw invalid(source, "contract", issues);

  // An issue above the path counts, and so does one below it.
  const refused = (...at: Path) => issues.some(({ path }) => at.every((step, i) => (path[i] ?? step) === step));
  const broken = checkRules(parsed, refused);
  const decision = decisionOf(parsed);
  const tolerance = parsed.evaluation.probability_tolerance ?? defaultTolerance(parsed);
  const schemas = new Map<unknown, z.ZodType>();
  if (decision.labels.length > 0) {
    for (const [at, settings, review] of openMaps(parsed, options.owners ?? {}, { decision, baseDir, tolerance })) {
      const { issues: found = [], schema } = (await review()) ?? {};
      for (const issue of below(at, found)) {
        if (!refused(...issue.path)) broken.push(issue);
      }
      if (schema) schemas.set(settings, schema);
    }
  }
  const all = [...issues, ...broken];
  if (all.length + source.faults.length > 0) throw invalid(source, "contract", all);

  const { audit, ...sections } = parsed;
  const contract = {
    ...sections,
    evaluation: { ...parsed.evaluation, probability_tolerance: tolerance },
    ...(audit && { audit: resolveAudit(audit, decision) }),
  };
  const essentials = essentialsOf(parsed, schemas);
  const hashWith = (others: ContractSections) => hashOfVariant(parsed, others, schemas);
  return {
    contract,
    decision,
    hash: contractHash(essentials),
    essentials,
    hashWith,
    contentHash,
    path,
    baseDir,
    extended: files,
    emptyProperties: emptyProperties(source),
  };
}

function* openMaps(
  contract: ParsedContract,
  owners: SettingsOwners,
  context: { decision: JudgedDecision; baseDir: string; tolerance: number },
): Iterable<[at: Path, settings: object, review: () => Promise<SettingsReview> | undefined]> {
  const { backend, backends, properties, audit } = contract;
  if (backend) yield [["backend"], backend, () => owners.backend?.(backend, { ...context, name: "default" })];
  for (const [name, config] of Object.entries(backends)) {
    yield [["backends", name], config, () => owners.backend?.(config, { ...context, name })];
  }
  if (properties.paraphrase?.enabled) {
    const { source } = properties.paraphrase;
    yield [["properties", "paraphrase", "source"], source, () => owners.paraphraser?.(source, context)];
  }
  if (audit) yield [["audit"], audit, () => owners.audit?.(resolveAudit(audit, context.decision), context)];
}
