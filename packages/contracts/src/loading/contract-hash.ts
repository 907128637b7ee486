import { z } from "zod";
import { DEFAULT_NOUL_LABELS, decisionOf, defaultAuditThreshold, defaultTolerance } from "../decision/decision.js";
import { contractSchema, type ParsedContract } from "../schema/contract.js";
import { withPathKey } from "../schema/dataset.js";
import { canonicalJson, sha256 } from "../support/hash.js";
import { isObject } from "../support/is-object.js";

export function contractHash(essentials: unknown): string {
  return `sha256:${sha256(canonicalJson(essentials))}`;
}

/**
 * The contract without whatever equals its default, so that neither spelling a default out nor a later release's new
 * settings change its hash. `owned` gives the schema of each open map whose owner has one.
 */
export function essentialsOf(contract: ParsedContract, owned: ReadonlyMap<unknown, z.ZodType>): unknown {
  function essentials(schema: unknown, value: unknown): unknown {
    if (schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault) {
      const essential = essentials(schema.unwrap(), value);
      const isDefault =
        canonicalJson(essential) === canonicalJson(essentials(schema.unwrap(), schema.parse(undefined)));
      return isDefault ? undefined : essential;
    }
    if (schema instanceof z.ZodOptional) return essentials(schema.unwrap(), value);
    if (!isObject(value)) return value;
    const shape = { ...shapeOf(schema), ...shapeOf(owned.get(value === plain.audit ? audit : value)) };
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, essentials(shape[key], member)]));
  }

  const { decision, evaluation, audit } = contract;
  const dataset = contract.dataset === undefined ? undefined : withPathKey(contract.dataset);
  const unless = <T>(value: T, fallback: unknown) =>
    canonicalJson(value) === canonicalJson(fallback) ? undefined : value;
  // These defaults are not in the schema, because they depend on other values.
  const plain = {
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
  return essentials(contractSchema, plain);
}

function shapeOf(schema: unknown): Record<string, unknown> {
  if (schema instanceof z.ZodPipe) return shapeOf(schema.in);
  return schema instanceof z.ZodObject ? schema.shape : {};
}
