import { z } from "zod";
import { name, text } from "./values.js";

/** The registry of `@decguard/backends` does not compile unless it has exactly these. */
export const BUILT_IN_BACKENDS = ["mock", "http", "systemone", "openai", "recorded"] as const;
export type BuiltInBackend = (typeof BUILT_IN_BACKENDS)[number];

/** Other keys are the provider's settings, which the provider checks. */
export const backendSchema = z.looseObject({
  provider: name.describe(`${BUILT_IN_BACKENDS.join(", ")}, own_code, or the name of an installed plugin.`),
  model: text.optional().describe("The model to ask for, and its name in reports."),
  workers: z.int().min(1).max(256).optional().describe("Hosts a plugin backend in this many threads."),
});

export type BackendConfig = z.output<typeof backendSchema>;
