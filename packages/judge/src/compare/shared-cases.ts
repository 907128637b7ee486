import { DecGuardError } from "@decguard/contracts";
import { isDecGuardError, optionName, valueFor } from "@decguard/contracts/internal";
import { whole } from "@decguard/metrics/internal/figures";
import { matchCases } from "../diff/match-cases.js";
import { jointLabels } from "../diff/other-labels.js";
import type { ComparedCases } from "../documents/compare.js";
import type { CaseResult, TestEvidence } from "../documents/test-report.js";
import { requireSameDecision } from "../runs/same-decision.js";

type Fault = "edited" | "relabeled";

/** Finds the cases that ask the same, and expect the same, in every report. Each is held against the first. */
export class SharedCases {
  readonly #title: string;
  readonly #decision: TestEvidence["contract"];
  readonly #cases: CaseResult[];
  readonly #positions: Map<string, number>;
  /** By id: the number of reports that have the case. */
  readonly #seen = new Map<string, number>();
  readonly #faults = new Map<string, Fault>();
  #reports = 0;

  constructor({ contract, results }: TestEvidence, title: string) {
    this.#title = title;
    this.#decision = contract;
    this.#cases = results.map(({ case_id, input, expected }) => ({ case_id, input, expected, metadata: {} }));
    this.#positions = new Map(results.map(({ case_id }, position) => [case_id, position]));
  }

  /** Returns the report's result for each case of the first report, where it has a comparable one. */
  add(report: TestEvidence, title: string, needsSameLabels: boolean): (CaseResult | undefined)[] {
    const { matches, edited, otherLabel } = this.#match(report, title, needsSameLabels);
    this.#reports++;
    for (const { case_id } of report.results) this.#seen.set(case_id, (this.#seen.get(case_id) ?? 0) + 1);
    for (const { after } of edited) this.#faults.set(after.case_id, "edited");
    // No report is the authority on labels, so a case on which they disagree is scored for none.
    for (const { after } of [...otherLabel, ...matches.filter(({ relabeled }) => relabeled)]) {
      if (!this.#faults.has(after.case_id)) this.#faults.set(after.case_id, "relabeled");
    }
    const aligned = Array.from(this.#cases, (): CaseResult | undefined => undefined);
    for (const { after } of matches) aligned[valueFor(this.#positions, after.case_id)] = after;
    return aligned;
  }

  /** The positions of the cases that can be compared, and what became of every id. */
  finish(): { positions: number[]; counts: ComparedCases } {
    const positions: number[] = [];
    const leftOut = { edited: 0, relabeled: 0, unlabeled: 0 };
    let shared = 0;
    for (const [position, { case_id, expected }] of this.#cases.entries()) {
      if (this.#seen.get(case_id) !== this.#reports) continue;
      shared++;
      const fault = this.#faults.get(case_id) ?? (expected === null ? "unlabeled" : undefined);
      if (fault) leftOut[fault]++;
      else positions.push(position);
    }
    if (shared === 0) throw new DecGuardError("report", "no case id is in all of the reports");
    if (positions.length === 0) {
      const why = `${whole(leftOut.unlabeled)} have no expected label, ${whole(leftOut.relabeled)} another in some report, and ${whole(leftOut.edited)} another input`;
      throw new DecGuardError("report", `none of the cases that the reports share can be compared: ${why}`);
    }
    return { positions, counts: { compared: positions.length, not_shared: this.#seen.size - shared, ...leftOut } };
  }

  #match({ contract, results }: TestEvidence, title: string, needsSameLabels: boolean) {
    try {
      const { shared } = jointLabels(this.#decision, contract);
      if (needsSameLabels) {
        const who = `${optionName("maxError")} certifies a policy for one set of labels, and the two reports`;
        requireSameDecision(this.#decision, contract, who, { anyOrder: true });
      }
      return matchCases(this.#cases, results, shared);
    } catch (error) {
      if (!isDecGuardError(error)) throw error;
      throw new DecGuardError("report", `${this.#title} and ${title}: ${error.message}`);
    }
  }
}
