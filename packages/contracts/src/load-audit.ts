import { dirname } from "node:path";
import { z } from "zod";
import { DEFAULT_NOUL_LABELS, resolveAudit, type Selection } from "./decision.js";
import { isObject } from "./is-object.js";
import { below } from "./issues.js";
import type { SettingsOwners } from "./load.js";
import { normalise } from "./normalise.js";
import { ONLY_FOR_NOUL } from "./rules.js";
import { salvage } from "./salvage.js";
import { type AuditSettings, auditSectionSchema } from "./schema/audit.js";
import { decisionSchema } from "./schema/decision.js";
import { invalid, readSource } from "./source.js";

export interface AuditConfig extends AuditSettings {
  /** The decision that `threshold` is taken from, when the section sets none of its own. */
  cutBy?: Selection;
}

const withoutThreshold = z.object({ audit: auditSectionSchema });

const withThreshold = z.object({
  audit: auditSectionSchema.prefault({}),
  decision: z
    .object({
      type: z.unknown().optional(),
      labels: decisionSchema.shape.labels,
      threshold: decisionSchema.shape.threshold,
    })
    .refine(({ type = "noul" }) => type === "noul", { path: ["threshold"], message: ONLY_FOR_NOUL }),
});

type Config = z.output<typeof withoutThreshold> & Partial<z.output<typeof withThreshold>>;

/** Reads the `audit` section of any YAML or JSON file. Of the rest it reads only a decision that has a threshold. */
export async function loadAuditSettings(path: string, owners: SettingsOwners = {}): Promise<AuditConfig> {
  const source = await readSource(path);
  const written = normalise(source);
  const hasThreshold = isObject(written) && isObject(written.decision) && "threshold" in written.decision;
  const { value, issues } = salvage<Config>(hasThreshold ? withThreshold : withoutThreshold, written);
  const decision = { labels: value?.decision?.labels ?? DEFAULT_NOUL_LABELS, threshold: value?.decision?.threshold };
  const settings = value && resolveAudit(value.audit, decision);
  const review = settings && (await owners.audit?.(settings, { baseDir: dirname(path) }));
  issues.push(...below(["audit"], review?.issues ?? []));
  if (!settings || issues.length + source.faults.length > 0) throw invalid(source, "audit settings", issues);
  return hasThreshold && value.audit.threshold === undefined ? { ...settings, cutBy: decision } : settings;
}
