import { auditTask, formatIssue, isObject, parseWith } from "@decguard/contracts/internal";
import { z } from "zod";
import type { CheckContext } from "./context/context.js";
import { CATEGORIES } from "./finding.js";

/** One thing that a check found. */
export interface CheckResult {
  check: string;
  category: string;
  /** `OK` and `NOT_APPLICABLE` hold and `UNCERTAIN` warns. Any other flag fails if `blocking`, and else warns. */
  flag: string;
  /** One plain sentence. */
  detail: string;
  blocking: boolean;
  /** Stored as JSON. By convention it has the `value` that was measured and its `limit`. */
  metadata: Record<string, unknown>;
}

/** What the gate needs of a check. Any object of this shape will do; `BaseCheck` only saves typing. */
export interface Check {
  readonly name: string;
  /** `fairness`, `performance`, `compliance`, `security`, `comparison` or `validation` (the default). */
  readonly category?: string;
  /** Whether a risk fails the run or only warns. Default true. */
  readonly blocking?: boolean;
  /** Of `binary`, `multiclass` and `regression`. Default all. */
  readonly supportedTasks?: readonly string[];
  /** Whether being skipped fails the run, as when the check is named in `require`. Default false. */
  readonly required?: boolean;
  /** Receives the check's entry under `audit.checks`, if it has one. Throw to refuse it. */
  configure?(settings: Record<string, unknown>): void | Promise<void>;
  /** Gives at least one result. `signal` aborts when the check times out or the run is interrupted. */
  run(context: CheckContext, options: { signal: AbortSignal }): CheckResult[] | Promise<CheckResult[]>;
}

export abstract class BaseCheck implements Check {
  abstract readonly name: string;
  declare readonly category: string;
  declare readonly blocking: boolean;
  declare readonly supportedTasks: readonly string[];

  // The defaults are on the prototype, so that a subclass may give its own as fields or as getters.
  static {
    const supportedTasks = Object.freeze([...auditTask.options]);
    Object.assign(BaseCheck.prototype, { category: "validation", blocking: true, supportedTasks });
  }

  abstract run(context: CheckContext, options: { signal: AbortSignal }): CheckResult[] | Promise<CheckResult[]>;

  /** A result that carries this check's name, category and `blocking`. */
  result(flag: string, detail: string, metadata: Record<string, unknown> = {}): CheckResult {
    const { name: check, category, blocking } = this;
    return { check, category, flag, detail, blocking, metadata };
  }
}

const checkShape = z.object({
  name: z.string().min(1),
  category: z.enum(CATEGORIES).optional(),
  blocking: z.boolean().optional(),
  supportedTasks: z.array(auditTask).min(1).optional(),
  run: z.custom((run) => typeof run === "function", "must be a method"),
});

/** Why `value` cannot serve as a check, if it cannot. */
export function checkFault(value: unknown): string | undefined {
  if (typeof value === "function") return "it is a class or a function; pass an instance";
  if (!isObject(value)) return "it is not an object with a name and a run method";
  return parseWith(checkShape, value).issues?.map(formatIssue).join("; ");
}

export const isCheck = (value: unknown): value is Check => checkFault(value) === undefined;
