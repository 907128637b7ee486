import { z } from "zod";

const level = z.enum(["requirement", "warning"]);
export const metric = z.number().nullable();

/** Some named figures. Its JSON Schema allows more, because a new metric adds its own without a new format. */
export function figuresSchema<Shape extends z.ZodRawShape>(shape: Shape) {
  return z.strictObject(shape).meta({ additionalProperties: { type: ["number", "null"] } });
}

/** `high` is null where the data put no upper bound on the value. */
export const interval = z.tuple([z.number(), z.number().nullable()]).readonly();

export const checkSchema = z.strictObject({
  gate: z.string(),
  level,
  status: z.enum(["pass", "warn", "fail", "skipped"]),
  message: z.string(),
  // The rest is there for a limit on a metric.
  metric: z.string().optional(),
  comparison: z.enum([">=", "<="]).optional(),
  threshold: z.number().optional(),
  value: metric.optional(),
  interval: interval.nullable().optional(),
  uncertain: z.boolean().optional(),
});

export type Check = z.output<typeof checkSchema>;
