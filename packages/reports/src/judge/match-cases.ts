import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, quote } from "@decguard/contracts/internal";
import type { CaseResult } from "../documents/test-report.js";
import { counted } from "../figures.js";

/** One case in two runs. Both sides carry the candidate's label. */
export interface Match {
  before: CaseResult;
  after: CaseResult;
  relabeled: boolean;
}

export function matchCases(baseline: readonly CaseResult[], candidate: readonly CaseResult[]): Match[] {
  const byId = new Map(baseline.map((row) => [row.case_id, row]));
  const matches = candidate.flatMap((after): Match[] => {
    const before = byId.get(after.case_id);
    if (!before) return [];
    const relabeled = before.expected !== after.expected;
    const { expected } = after;
    return [{ before: relabeled ? { ...before, expected } : before, after, relabeled }];
  });
  if (matches.length === 0) throw new DecGuardError("report", "the two reports have no case id in common");

  const [first, ...others] = matches.filter(
    ({ before, after }) => before.input !== after.input && canonicalJson(before.input) !== canonicalJson(after.input),
  );
  if (!first) return matches;
  const { before, after } = first;
  throw new DecGuardError(
    "report",
    `the case ${quote(after.case_id)} has another input in each report: ${quote(before.input)} and ${quote(after.input)}` +
      (others.length > 0 ? `, as with ${counted(others.length, "more case")}` : "") +
      "; ids by position shift when the file is edited, so give the cases ids or set dataset.id_from: input",
  );
}
