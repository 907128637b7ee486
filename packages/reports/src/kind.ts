import type { Issue, LoadedContract } from "@decguard/contracts/internal";
import type { Envelope, MergeContext, Part, Parts, RejudgeContext } from "@decguard/judge/internal";
import type { View } from "@decguard/views/internal";
import type { z } from "zod";

/** All that DecGuard can do with one kind of stored document. */
export interface Kind<Stored, Merged = never, Evidence = object> {
  /** The field that holds the format's version. It tells this kind from the others, and names its JSON Schema. */
  versionKey: `${string}_version`;
  /** What messages call it, such as `a diff`. */
  noun: string;
  /** The whole document. */
  schema: z.ZodType<Stored>;
  /** The fields that the rest is derived from. */
  evidence: z.ZodType<Evidence>;
  /** The list in the evidence that can be huge. Its rows are checked and kept as they are, where parsing would copy them. */
  rows?: { field: string; schema: z.ZodType };
  /** Finds the first fault in the evidence that its schema cannot see. */
  check?(evidence: Evidence, name: string): Issue | undefined;
  judge(evidence: Evidence): Stored;
  view: View<Stored>;
  /** Judges the same evidence by another contract's gates. */
  rejudge?(part: Part<Stored>, loaded: LoadedContract, context: RejudgeContext): Stored | Promise<Stored>;
  /** Adds up the parts of one run, and judges the whole. */
  merge?(parts: Parts<Stored>, context: MergeContext): Promise<Merged>;
}

/** Has the compiler check that the members of an entry fit one another. */
export function defineKind<Stored extends Envelope, Evidence extends object, Merged = never>(
  kind: Kind<Stored, Merged, Evidence>,
): Kind<Stored, Merged> {
  return kind;
}
