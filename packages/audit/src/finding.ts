import { textMap } from "@decguard/contracts/internal";
import { z } from "zod";

export const CATEGORIES = ["fairness", "performance", "compliance", "security", "validation", "comparison"] as const;
export type Category = (typeof CATEGORIES)[number];

export const findingSchema = z.strictObject({
  check: z.string().min(1),
  /** An open set: later releases may add categories. */
  category: z.enum(CATEGORIES),
  /** `OK`, `NOT_APPLICABLE`, `UNCERTAIN`, `CHECK_ERROR`, or the check's own name for a risk. */
  flag: z.string().min(1),
  detail: z.string(),
  /** Whether a risk fails the run or only warns. */
  blocking: z.boolean(),
  metadata: textMap(z.unknown()),
});

/** A check's result as the gate stores it: plain JSON, with personal data masked. */
export type Finding = z.output<typeof findingSchema>;

const measureSchema = z.object({
  name: z.string(),
  /** Null once stored, if it was infinite. */
  value: z.number().nullable(),
  /** How the value is held to its limit. */
  comparison: z.enum(["<=", ">="]),
  /** Whether an `up_to` that is a plain number is about this measure. */
  main: z.boolean(),
  /** Whether an `up_to` must bound this measure to accept the finding. */
  needs_bound: z.boolean(),
});

/** One of the things that a check with several limits measures. A finding that is not `OK` lists its `measures`. */
export type FindingMeasure = z.output<typeof measureSchema>;

/** Undefined for the finding of a check with one limit, whose `value` says it all. */
export const measuresOf = ({ metadata }: Finding) => z.array(measureSchema).min(1).safeParse(metadata.measures).data;

/** The result under a check's `blocking` setting, which does not reach a result that is marked as only a warning. */
export function withBlocking<Result extends Pick<Finding, "blocking" | "metadata">>(
  result: Result,
  blocking: boolean | undefined,
): Result {
  return blocking === undefined || result.metadata?.warns_only === true ? result : { ...result, blocking };
}
