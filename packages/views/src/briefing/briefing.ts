import type { Finding } from "@decguard/audit/internal";
import type { Check, ContractInfo, Provenance } from "@decguard/judge/internal";
import type { Use } from "@decguard/metrics/internal";

/** What a reader who knows no statistics needs from a document. It never claims more than was checked. */
export interface Briefing {
  /** Whether this may ship or, for advice, what to do. */
  answer: string;
  why: Reason[];
  /** What the answer does not cover. */
  limits: string[];
  next: string;
  /** What a sign-off is about. */
  sources: Source[];
  scope: Scope;
}

export interface Reason {
  text: string;
  /** The check that it puts into words. */
  check?: Check;
}

export interface Source {
  what: string;
  /** Null for what was given in code. */
  path: string | null;
  hash?: string;
}

/** What it takes to understand a document's checks. */
export interface Scope {
  /** Some metrics share a name, and mean one thing in a test and another in a log. */
  use: Use;
  segments?: readonly { key: string; value: string }[];
  findings?: readonly Finding[] | undefined;
}

/** A text as a sentence. A name at the start, such as `locale=it`, keeps its spelling. */
export function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()).replace(/(?<![.?!])$/, ".");
}

/** The texts among some that may be absent. */
export const stated = (...texts: (string | false | null | undefined)[]) => texts.flatMap((text) => text || []);

export function contractSources(contract: ContractInfo | null, what = "contract"): Source[] {
  if (!contract) return [];
  const { path, hash, judged_by } = contract;
  return [{ what, path, hash }, ...(judged_by ? [{ what: "judged by", ...judged_by }] : [])];
}

/** The contract and the dataset of a run. `whose` tells one run from another. */
export function runSources({ contract, dataset }: Pick<Provenance, "contract" | "dataset">, whose?: string): Source[] {
  const named = (what: string) => (whose ? `${what} of ${whose}` : what);
  return [
    ...contractSources(contract, named("contract")),
    { what: named("dataset"), path: dataset.path, hash: dataset.hash },
  ];
}
