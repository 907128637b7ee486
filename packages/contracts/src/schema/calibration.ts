import { z } from "zod";
import { name, textMap } from "./values.js";

/** One model's entry under `calibration`. */
export const calibrationSchema = z.strictObject({
  temperature: z.number().min(1e-6).describe("Above 1 makes the model less sure, and below 1 more."),
  bias: z.number().optional().describe("For noul: is added to the log-odds of the positive label. Default 0."),
});

/** By backend name. */
export const calibrationsSchema = textMap(calibrationSchema, name);
