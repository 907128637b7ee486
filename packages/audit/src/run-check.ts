import { runInNewContext } from "node:vm";
import { DecGuardError } from "@decguard/contracts";
import {
  formatIssue,
  isObject,
  LONGEST_TIMER_MS,
  messageOf,
  nestsTooDeep,
  parseWith,
  raceAbort,
} from "@decguard/contracts/internal";
import { z } from "zod";
import { misspeltMembers } from "./adapted-check.js";
import { type Check, checkFault } from "./base-check.js";
import type { CheckContext } from "./context/context.js";
import { CATEGORIES, type Finding } from "./finding.js";
import { maskJson, maskPersonalData } from "./personal-data.js";

export interface Limits {
  timeoutMs: number;
  signal?: AbortSignal;
}

const resultShape = z.object({
  flag: z.string().min(1),
  detail: z.string(),
  blocking: z.boolean().optional(),
  metadata: z.custom<Record<string, unknown>>(isObject, "must be an object").nullish(),
});

/** A check's findings. Whatever goes wrong in the check becomes a finding too; only an interrupt is thrown. */
export async function runCheck(check: Check, context: CheckContext, limits: Limits): Promise<Finding[]> {
  const { name, category, blocking, supportedTasks }: Partial<Check> = check ?? {};
  const finding = (result: z.output<typeof resultShape>): Finding => ({
    check: typeof name === "string" && name !== "" ? name : "unnamed check",
    category: CATEGORIES.find((known) => known === category) ?? "validation",
    flag: maskPersonalData(result.flag),
    detail: maskPersonalData(result.detail),
    blocking: result.flag === "CHECK_ERROR" || (result.blocking ?? blocking ?? true),
    metadata: storable(result.metadata ?? {}),
  });
  try {
    const fault = checkFault(check);
    if (fault) throw new Error(fault);
    if (context.task && supportedTasks && !supportedTasks.includes(context.task)) {
      const detail = `The check is for ${supportedTasks.join(" and ")} tasks, and this one is ${context.task}.`;
      return [finding({ flag: "NOT_APPLICABLE", detail })];
    }
    const results = readResults(await withinLimits((signal) => check.run(context, { signal }), limits));
    const doubts = misspeltMembers(check);
    return results.map((result) => finding({ ...result, detail: [result.detail, ...doubts].join(" ") }));
  } catch (error) {
    if (limits.signal?.aborted) throw new DecGuardError("interrupted", "the audit was interrupted", { cause: error });
    return [finding({ flag: "CHECK_ERROR", detail: `The check could not be run: ${messageOf(error)}` })];
  }
}

export async function withinLimits(work: (signal: AbortSignal) => unknown, limits: Limits): Promise<unknown> {
  const timeout = Math.min(Math.ceil(limits.timeoutMs), LONGEST_TIMER_MS);
  const tooLate = () => new Error(`it did not finish within ${limits.timeoutMs / 1000} s`);
  // No timer fires during an endless loop. The vm module's watchdog ends one, up to the work's first `await`.
  const watched = ({ signal }: AbortController) => runInNewContext("work()", { work: () => work(signal) }, { timeout });
  try {
    return await raceAbort(watched, { signal: limits.signal, deadline: { ms: timeout, error: tooLate } });
  } catch (error) {
    throw isObject(error) && error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT" ? tooLate() : error;
  }
}

function readResults(returned: unknown) {
  const results = [returned ?? []].flat();
  if (results.length === 0) throw new Error('it returned nothing; return [this.result("OK", "…")] when all is well');
  return results.map((result) => {
    const { value, issues } = parseWith(resultShape, result);
    if (issues) throw new Error(`it returned something that is not a result (${issues.map(formatIssue).join("; ")})`);
    return value;
  });
}

function storable(metadata: Record<string, unknown>): Record<string, unknown> {
  const plain: unknown = JSON.parse(JSON.stringify(metadata, toPlain));
  if (nestsTooDeep(plain)) throw new Error("its metadata is nested too deeply");
  const masked = maskJson(plain);
  if (!isObject(masked)) throw new Error("its metadata is not a plain object");
  return masked;
}

/** JSON alone would store a Map or a Set as `{}`, and refuse a BigInt. */
function toPlain(_key: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return typeof value === "bigint" ? String(value) : value;
}
