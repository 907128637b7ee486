import { quote } from "@decguard/contracts/internal";
import { failingPairs } from "../failures.js";
import { judgeProperties } from "../judge/judge-block.js";
import type { Rule } from "../judge/rule.js";
import { noiseOf } from "../judge/summary.js";
import { whyAbsent } from "../judge/targets.js";
import { storedConfig } from "../judge/with-limits.js";
import { propertyOf } from "../properties/table.js";
import type { PropertiesBlock } from "../schema/block.js";
import { applicable } from "../setup.js";
import { probeNoise, repeatFailures } from "./ask-again.js";
import { askPairs } from "./ask-pairs.js";
import { type FuzzRun, Session } from "./session.js";
import { shrinkFailures } from "./shrink-failures.js";

/** Runs the enabled properties on cases that have been answered, and returns the judged block. */
export async function runProperties(run: FuzzRun): Promise<PropertiesBlock> {
  const { fuzz, properties, capabilities, decision } = run;
  const session = new Session(run);
  const { toRun, notApplicable } = applicable(session.rules, capabilities);
  for (const rule of toRun) noteAbsentFields(rule, run);
  const settings = {
    seed: fuzz.seed,
    fuzz,
    config: storedConfig(properties),
    not_applicable: notApplicable,
    ...(capabilities.seesFields && { sent_fields: [...capabilities.seesFields] }),
    not_run: [],
  };
  const asked = await askPairs(session, toRun);
  let block = judgeProperties({ ...settings, summaries: [], probes: [], noise: null, ...asked }, run);

  if (fuzz.confirm_repeats > 0) {
    await repeatFailures(session, failingPairs(block));
    block = judgeProperties(block, run);
  }
  const failing = failingPairs(block);
  if (fuzz.confirm_repeats === 0) {
    block.probes = await probeNoise(session, failing);
    block = { ...block, ...noiseOf(block.probes, session.cases, decision.labels) };
  }
  await shrinkFailures(session, failing);
  return block;
}

/** The report has a check for this too, but only once the pairs are paid for. */
function noteAbsentFields({ property, settings }: Rule, { cases, onNotice }: FuzzRun): void {
  for (const name of propertyOf(property).fieldsOf?.(settings) ?? []) {
    const absent = whyAbsent(name, cases);
    if (absent) onNotice?.(`${property} did not try ${quote(name)}: ${absent}`);
  }
}
