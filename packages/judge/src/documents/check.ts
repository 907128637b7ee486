import { z } from "zod";

const level = z.enum(["requirement", "warning"]);
export const metric = z.number().nullable();

/**
 * Some named figures, and any more: a new metric adds its own without a new format. The type keeps to the named ones,
 * since an index signature would have to cover the lists that stand beside them.
 */
export function figuresSchema<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.object(shape).catchall(metric) as z.ZodObject<Shape>;
}

/** `high` is null where the data put no upper bound on the value. */
export const interval = z.tuple([z.number(), z.number().nullable()]).readonly();

/** The rows that a check rests on, of those that it would if none lacked a label, an answer or a field. */
export const basisSchema = z.strictObject({ n: z.int().min(0), of: z.int().min(0) });

export const checkSchema = z.strictObject({
  gate: z.string(),
  level,
  status: z.enum(["pass", "warn", "fail", "skipped"]),
  message: z.string(),
  /** Left out by a check that measures no rows. */
  basis: basisSchema.optional(),
  /** For a finding that passes only because `audit.accepted` lists it: the reason given there. */
  accepted: z.string().optional(),
  // The rest is there for a limit on a metric.
  metric: z.string().optional(),
  comparison: z.enum([">=", "<="]).optional(),
  threshold: z.number().optional(),
  value: metric.optional(),
  interval: interval.nullable().optional(),
  /** Whether the data cannot tell on which side of its limit the value lies. A finding can have this too. */
  uncertain: z.boolean().optional(),
  /**
   * In a run that stopped early: whether the status is that of the full run, is not known, or is that of a count on
   * the cases asked. `interval` then bounds the full run's value.
   */
  certainty: z.enum(["sure", "undecided", "counted"]).optional(),
});

export type Basis = z.output<typeof basisSchema>;
export type Check = z.output<typeof checkSchema>;
