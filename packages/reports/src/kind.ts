import type { Finding } from "@decguard/audit/internal";
import type { AuditSettings, Issue, LoadedContract } from "@decguard/contracts/internal";
import type { ProductionContract } from "@decguard/production/internal";
import type { z } from "zod";
import type { Stamp, Verdict } from "./documents/envelope.js";
import type { ProductionEvidence } from "./documents/production.js";
import type { CaseResult, TestEvidence } from "./documents/test-report.js";
import type { Briefing } from "./render/briefing/briefing.js";
import type { Layout, PageOptions } from "./render/html/page.js";
import type * as Pages from "./render/html/pages.js";
import type { NamedSections, Outline, ViewOptions } from "./render/outline.js";

/** All that DecGuard can do with one kind of stored document. */
export interface Kind<Stored, Merged = never, Evidence = object, Sections = NamedSections> {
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
  /** Judges the same evidence by another contract's gates. */
  rejudge?(part: Part<Stored>, loaded: LoadedContract, context: RejudgeContext): Stored | Promise<Stored>;
  /** Adds up the parts of one run, and judges the whole. */
  merge?(parts: Parts<Stored>, context: MergeContext): Promise<Merged>;
  /** What every view says. */
  outline(document: Stored, options: ViewOptions): Outline<Sections>;
  /** What the first screen of the HTML page says. */
  briefing(document: Stored): Briefing;
  /** Lays out the HTML page. `pages` is handed in so that it is loaded only when a page is asked for. */
  page(pages: typeof Pages, document: Stored, sections: Sections, options: PageOptions): Layout<Sections>;
}

/** Has the compiler check that the members of an entry fit one another. */
export function defineKind<
  Stored extends Stamp & Verdict,
  Evidence extends object,
  Sections extends NamedSections,
  Merged = never,
>(kind: Kind<Stored, Merged, Evidence, Sections>): Kind<Stored, Merged> {
  return kind;
}

/** A verified document, with what messages call it. */
export interface Part<Stored> {
  name: string;
  evidence: Stored;
}

export type Parts<Stored> = readonly [Part<Stored>, ...Part<Stored>[]];

/** What judging again needs from the SDK, which owns files and plugins. */
export interface RejudgeContext {
  stamp: Stamp;
  /** Runs an audit on answers that are on record. */
  audit(loaded: LoadedContract, settings: AuditSettings, results: readonly CaseResult[]): Promise<Finding[]>;
}

export interface MergeContext extends RejudgeContext {
  /** The contract that is to judge the whole, if one was given. */
  loaded: LoadedContract | undefined;
  readBaseline(contract: ProductionContract): Promise<ProductionEvidence["baseline"]>;
  /** Loads the contract that a run was made with. */
  readRecordedContract(run: TestEvidence): Promise<LoadedContract>;
}
