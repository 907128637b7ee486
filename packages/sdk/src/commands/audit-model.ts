import type { CheckContext } from "@decguard/audit";
import { type AuditTable, planTable, type TableFindings, type TablePlan } from "@decguard/audit/internal";
import { isRegression, Runner, recut } from "@decguard/backends/internal";
import type { Decision } from "@decguard/contracts";
import {
  type AuditConfig,
  evaluationSchema,
  givesAtLeast,
  type JudgedDecision,
  optionName,
} from "@decguard/contracts/internal";
import { DEFAULT_TOLERANCE } from "@decguard/policy/internal";
import type { AuditReport } from "@decguard/reports";
import { decider } from "../model/decider.js";
import { CODE_OPTIONS, type CodeOptions, codeDriver } from "../model/own-code.js";
import { type OptionSchema, usageError, wholeNumber } from "../option-schema.js";
import type { DocumentOptions } from "../options.js";
import { ProgressMeter } from "../progress.js";

/** The model behind a table, for an audit that asks it. */
export interface LiveAuditOptions extends CodeOptions {
  /** A whole number that fixes the sample of rows and every change to them. Default 0. */
  seed?: number;
  /** The most model calls. An audit that needs more is refused before the first. Default no limit. */
  maxCalls?: number;
}

export const LIVE_OPTIONS: OptionSchema<LiveAuditOptions> = {
  ...CODE_OPTIONS,
  seed: wholeNumber(),
  maxCalls: wholeNumber(0),
};

export interface AuditModel {
  plan: TablePlan;
  /** Whether other people's checks can ask it too, which takes a model that gives distributions. */
  offersModel: boolean;
  /** Makes the planned calls. */
  ask(): Promise<TableFindings>;
  /** Closes the model, and gives what the document says of it. It rejects if its answers cannot be trusted. */
  finish(found: TableFindings): Promise<AuditReport["model"]>;
}

/** Opens the module or the command for one audit, and closes it whatever happens. */
export async function withAuditModel<Result>(
  table: AuditTable,
  settings: AuditConfig,
  options: LiveAuditOptions & DocumentOptions,
  use: (model: AuditModel) => Promise<Result>,
): Promise<Result> {
  const { workers = 1, seed = 0, maxCalls = Infinity, signal, onNotice } = options;
  const asked = decisionToAsk(table, settings);
  const judged = decisionToJudge(asked, table, settings);
  const defaults = evaluationSchema.parse({});
  const evaluation = {
    ...defaults,
    max_concurrency: Math.max(workers, defaults.max_concurrency),
    ...settings.callLimits,
    probability_tolerance: settings.tolerance ?? DEFAULT_TOLERANCE,
  };
  const driver = await codeDriver({ decision: asked, contract: { evaluation } }, options);
  if (!driver) throw new RangeError("an audit has no model to open");

  const meter = new ProgressMeter(options);
  let hasAnswered = false;
  let hasMisfit = false;
  const runner = new Runner(driver, {
    decision: asked,
    evaluation,
    signal,
    maxCalls: options.maxCalls,
    onNotice,
    onAnswer({ error }, source) {
      hasAnswered ||= !error;
      hasMisfit ||= error?.kind === "invalid_response";
      if (source !== "probe") meter.step();
    },
  });
  try {
    const givesDistribution = !isRegression(asked) && givesAtLeast(runner.capabilities, "distribution");
    if (table.task === "binary" && !givesDistribution && (settings.statesThreshold || settings.cutBy)) {
      throw usageError("a threshold cuts a probability, and this model gives no distribution");
    }
    const plan = planTable(table, settings, { decision: judged, capabilities: runner.capabilities, seed });
    const needed = plan.rows.length + plan.changed.length;
    if (needed > maxCalls) {
      const advice = "raise it, or lower the sample of the checks";
      throw usageError(
        `the audit needs ${needed} model calls, and ${optionName("maxCalls")} is ${maxCalls}; ${advice}`,
      );
    }
    const askOne = givesDistribution ? decider(runner, options) : undefined;
    const decide: CheckContext["decide"] = askOne && (async (input) => recut(await askOne(input), judged));
    return await use({
      plan,
      offersModel: decide !== undefined,
      async ask() {
        await runner.checkHealth();
        meter.begin("rows", plan.rows.length);
        return plan.ask(runner, decide, () => meter.begin("changed rows", plan.changed.length));
      },
      async finish({ agreement }) {
        const backend = runner.describe();
        await runner.finish();
        return { backend, seed, calls: runner.counts.asked, ...(agreement && { agreement }) };
      },
    });
  } catch (error) {
    if (table.taskInferred && hasMisfit && !hasAnswered) {
      onNotice?.(`the task was inferred to be ${table.task}; if it is not, say so with ${optionName("task")}`);
    }
    throw error;
  } finally {
    await runner.close();
  }
}

/** A contract's decision is asked as in a test, so that the same code answers both. */
function decisionToAsk({ task, labels }: AuditTable, { decision, wording, target }: AuditConfig): Decision {
  const name = target ?? "prediction";
  if (decision?.labels.length === labels.length && labels.every((label) => decision.labels.includes(label))) {
    return { ...wording, ...decision, name: wording?.name ?? name };
  }
  const types = { binary: "noul", multiclass: "choice", regression: "score" } as const;
  return { name, type: types[task], labels };
}

/** The model's probabilities are cut where a column of them would be. */
function decisionToJudge(asked: Decision, { task, labels }: AuditTable, settings: AuditConfig): JudgedDecision {
  const { cutBy, threshold } = settings;
  if (task !== "binary") return asked;
  if (!(threshold >= 0 && threshold <= 1)) {
    throw usageError(`a live model answers with probabilities, so ${optionName("threshold")} must be from 0 to 1`);
  }
  const isContractsCut = cutBy?.labels.every((label) => labels.includes(label));
  return { ...asked, labels, threshold, ...(isContractsCut && cutBy) };
}
