import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, PROPERTY_NAMES } from "@decguard/contracts/internal";
import { reducedOf } from "./answers.js";
import { failingPairs, ofDifferentCases, pairsToShrink } from "./failures.js";
import { judgeProperties } from "./judge/judge-block.js";
import { PROBES } from "./noise.js";
import type { PropertiesBlock, Skip } from "./schema/block.js";
import type { Context } from "./setup.js";

/** The judged block of the run that these are the shards of. `context.cases` are all of them, in the dataset's order. */
export function mergeProperties(shards: readonly PropertiesBlock[], context: Context): PropertiesBlock {
  const [first] = shards;
  if (!first) throw new DecGuardError("usage", "there is no shard to merge");
  for (const field of ["fuzz", "config", "not_applicable", "not_run"] as const) {
    if (shards.some((shard) => canonicalJson(shard[field]) !== canonicalJson(first[field]))) {
      throw new DecGuardError("report", `the shards differ in properties.${field}; run them all with the same flags`);
    }
  }

  const places = new Map(context.cases.map(({ case_id }, place) => [case_id, place]));
  // A case that does not exist may sort anywhere, as judging refuses it.
  const rank = ({ property, case_id }: Omit<Skip, "reason">) =>
    PROPERTY_NAMES.indexOf(property) * places.size + (places.get(case_id) ?? 0);
  const pairs = shards.flatMap((shard) => shard.pairs).sort((a, b) => rank(a) - rank(b));
  const skipped = shards.flatMap((shard) => shard.skipped).sort((a, b) => rank(a) - rank(b));
  // A shard by 0.1.0 does not say which fields were sent.
  const sent_fields = shards.find((shard) => shard.sent_fields)?.sent_fields;
  const sent = sent_fields && { sent_fields };
  const whole = judgeProperties({ ...first, ...sent, probes: [], pairs, skipped }, context);

  // Each shard shrank and probed its own worst failures, which include its part of the worst overall.
  const failing = failingPairs(whole);
  const worst = new Set(pairsToShrink(failing, whole.fuzz));
  for (const pair of whole.pairs) {
    if (!reducedOf(pair) || worst.has(pair)) continue;
    delete pair.reduced;
    delete pair.reduced_partial;
  }
  const probed = shards.flatMap((shard) => shard.probes);
  const probes = ofDifferentCases(failing, PROBES).flatMap(
    (pair) => probed.find(({ case_id }) => case_id === pair.case_id) ?? [],
  );
  return judgeProperties({ ...whole, probes }, context);
}
