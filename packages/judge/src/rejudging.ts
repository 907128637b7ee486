import type { Finding } from "@decguard/audit/internal";
import type { AuditSettings, LoadedContract } from "@decguard/contracts/internal";
import type { ProductionContract } from "@decguard/production/internal";
import type { Stamp } from "./documents/envelope.js";
import type { ProductionEvidence } from "./documents/production.js";
import type { CaseResult, TestEvidence } from "./documents/test-report.js";

// What the kinds of document are given when they are judged again or merged.

/** A verified document, with what messages call it. */
export interface Part<Stored> {
  name: string;
  evidence: Stored;
}

export type Parts<Stored> = readonly [Part<Stored>, ...Part<Stored>[]];

/** What judging again needs from the SDK, which owns files and plugins. */
export interface RejudgeContext {
  /** A document that is judged again keeps the time of its run, and takes only the release from this. */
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
