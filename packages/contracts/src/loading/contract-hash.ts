import { isObject } from "@decguard/policy/internal";
import { z } from "zod";
import { DEFAULT_NOUL_LABELS, decisionOf, defaultAuditThreshold, defaultTolerance } from "../decision/decision.js";
import { contractSchema, type ParsedContract } from "../schema/contract.js";
import { withPathKey } from "../schema/dataset.js";
import { canonicalJson, sha256 } from "../support/hash.js";

/** Some sections of a contract. One that is set to undefined is as if it were not written. */
export type ContractSections = { [Name in keyof ParsedContract]?: ParsedContract[Name] | undefined };

/** An open map of the contract, such as a backend's settings → the schema that its owner has for it. */
type OwnedSchemas = ReadonlyMap<unknown, z.ZodType>;

export function contractHash(essentials: unknown): string {
  return `sha256:${sha256(canonicalJson(essentials))}`;
}

/** The hash that a contract would have with these sections in place of its own. */
export function hashOfVariant(parsed: ParsedContract, sections: ContractSections, owned: OwnedSchemas): string {
  const { schema_version, decision } = parsed;
  const written = Object.entries({ ...parsed, ...sections }).filter(([, section]) => section !== undefined);
  const variant = { ...contractSchema.parse({ schema_version, decision }), ...Object.fromEntries(written) };
  return contractHash(essentialsOf(variant, withCopy(owned, parsed.audit, variant.audit)));
}

/**
 * The contract without whatever equals its default, so that neither spelling a default out nor a later release's new
 * settings change its hash.
 */
export function essentialsOf(contract: ParsedContract, owned: OwnedSchemas): unknown {
  const plain = withoutDependentDefaults(contract);
  return withoutDefaults(plain, contractSchema, withCopy(owned, contract.audit, plain.audit));
}

/** Gives the copy of an open map the schema of its original. */
function withCopy(owned: OwnedSchemas, original: unknown, copy: unknown): OwnedSchemas {
  const schema = owned.get(original);
  return schema ? new Map(owned).set(copy, schema) : owned;
}

/** These defaults are not in the schema, because they depend on other values. */
function withoutDependentDefaults(contract: ParsedContract) {
  const { decision, evaluation, audit } = contract;
  const dataset = contract.dataset === undefined ? undefined : withPathKey(contract.dataset);
  return {
    ...contract,
    decision: { ...decision, labels: unless(decision.labels, DEFAULT_NOUL_LABELS) },
    dataset: dataset && { ...dataset, header: unless(dataset.header, true) },
    audit: audit && {
      ...audit,
      threshold: unless(audit.threshold, defaultAuditThreshold(decisionOf(contract), audit.positive)),
    },
    evaluation: {
      ...evaluation,
      probability_tolerance: unless(evaluation.probability_tolerance, defaultTolerance(contract)),
    },
  };
}

function withoutDefaults(value: unknown, schema: unknown, owned: OwnedSchemas): unknown {
  if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
    const fallback = withoutDefaults(schema.parse(undefined), schema.unwrap(), owned);
    return unless(withoutDefaults(value, schema.unwrap(), owned), fallback);
  }
  if (schema instanceof z.ZodOptional) return withoutDefaults(value, schema.unwrap(), owned);
  if (!isObject(value)) return value;
  const shape = { ...shapeOf(schema), ...shapeOf(owned.get(value)) };
  const members = Object.entries(value).map(([key, member]) => [key, withoutDefaults(member, shape[key], owned)]);
  return Object.fromEntries(members);
}

function unless(value: unknown, fallback: unknown): unknown {
  return canonicalJson(value) === canonicalJson(fallback) ? undefined : value;
}

function shapeOf(schema: unknown): Record<string, unknown> {
  if (schema instanceof z.ZodPipe) return shapeOf(schema.in);
  return schema instanceof z.ZodObject ? schema.shape : {};
}
