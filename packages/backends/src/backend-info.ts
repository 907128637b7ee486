import { answerForm, textMap } from "@decguard/contracts/internal";
import { z } from "zod";

/** A report's `backend` block. */
export const backendInfoSchema = z.strictObject({
  name: z.string(),
  provider: z.string(),
  model: z.string().nullable(),
  model_version: z.string().nullable(),
  /** Left out for a backend that gives distributions. */
  answers: answerForm.optional(),
  details: textMap(z.unknown()),
});

/** A report's `health` block. */
export const healthSchema = z.strictObject({
  status: z.enum(["ok", "unhealthy", "unknown"]),
  detail: z.string().optional(),
});

export type BackendInfo = z.output<typeof backendInfoSchema>;
export type Health = z.output<typeof healthSchema>;
