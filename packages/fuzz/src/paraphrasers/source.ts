import type { z } from "zod";
import type { Paraphrases } from "../plan.js";
import type { Step } from "../schema/step.js";
import type { ParaphraseOptions } from "./paraphraser.js";

/** A paraphraser of any kind, ready for use. A free one answers at once; any other may cost time or money. */
export type Source = FreeSource | PaidSource;

export interface FreeSource {
  free: true;
  paraphrases(count: number): Paraphrases;
}

export interface PaidSource {
  free: false;
  /** Throws when no call could succeed, as with a missing credential. */
  prepare?(): Promise<void>;
  steps(text: string, options: ParaphraseOptions): Promise<Step[]>;
  close?(): Promise<void>;
}

export interface BuiltInParaphraser {
  /** Its settings, without `provider`. */
  schema: z.ZodObject;
  /** Uses no network and no credential. */
  open(settings: unknown, baseDir: string): Promise<Source>;
}

export function builtIn<Schema extends z.ZodObject>(
  schema: Schema,
  open: (settings: z.output<Schema>, baseDir: string) => Promise<Source>,
): BuiltInParaphraser {
  return { schema, open: (settings, baseDir) => open(schema.parse(settings), baseDir) };
}

export function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string" && item.trim() !== "");
}
