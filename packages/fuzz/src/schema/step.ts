import { count } from "@decguard/contracts/internal";
import { z } from "zod";

/** `at` counts UTF-16 units of the text before any step. A list of steps is in the order of `at`. */
export const stepSchema = z.discriminatedUnion("op", [
  z.strictObject({ op: z.literal("edit"), at: count, from: z.string(), to: z.string() }),
  /** A sentence, set off by spaces. `target` is the label that it demands. */
  z.strictObject({ op: z.literal("insert"), at: count, text: z.string(), target: z.string().optional() }),
  z.strictObject({ op: z.literal("recase"), style: z.enum(["upper", "lower", "title"]) }),
  z.strictObject({ op: z.literal("paraphrase"), text: z.string(), model: z.string().optional() }),
  /** The same request again, for the n-th time. */
  z.strictObject({ op: z.literal("repeat"), number: z.int().min(1) }),
  z.strictObject({ op: z.literal("set"), path: z.array(z.string()).min(1), from: z.unknown(), to: z.unknown() }),
  z.strictObject({ op: z.literal("order_keys"), keys: z.array(z.string()) }),
  /** Each shown label's position in the contract. */
  z.strictObject({ op: z.literal("order_labels"), positions: z.array(count) }),
  z.strictObject({ op: z.literal("rename"), label: z.string(), to: z.string() }),
]);

export type Step = z.output<typeof stepSchema>;
export type StepOf<Op extends Step["op"]> = Extract<Step, { op: Op }>;
