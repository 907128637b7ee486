import { DecGuardError } from "@decguard/contracts";
import { canonicalJson, quote } from "@decguard/contracts/internal";
import { counted, whole } from "@decguard/metrics/internal/figures";
import type { CaseResult } from "../documents/test-report.js";

/** One case in two runs. */
export interface Pair {
  before: CaseResult;
  after: CaseResult;
}

/** A case that asks the same of both runs. Both sides carry the candidate's label. */
export interface Match extends Pair {
  relabeled: boolean;
}

/** The cases whose id both runs have. Those that are left out keep each run's own label. */
export interface Matching {
  matches: Match[];
  /** Left out, because the input differs. */
  edited: Pair[];
  /** Left out, because they expect a label that one run could not select. The other would win them for free. */
  otherLabel: Pair[];
}

/** Ids are taken for positions when more than this share of them have another input, or hold another id's input. */
const MOST = { edited: 0.5, moved: 0.1 };

export function matchCases(
  baseline: readonly CaseResult[],
  candidate: readonly CaseResult[],
  sharedLabels: readonly string[],
): Matching {
  const byId = new Map(baseline.map((row) => [row.case_id, row]));
  const comparable = new Set([...sharedLabels, null]);
  const matches: Match[] = [];
  const edited: Pair[] = [];
  const otherLabel: Pair[] = [];
  for (const after of candidate) {
    const before = byId.get(after.case_id);
    if (!before) continue;
    const { expected } = after;
    if (before.input !== after.input && canonicalJson(before.input) !== canonicalJson(after.input)) {
      edited.push({ before, after });
    } else if (!comparable.has(before.expected) || !comparable.has(expected)) {
      otherLabel.push({ before, after });
    } else {
      const relabeled = before.expected !== expected;
      matches.push({ before: relabeled ? { ...before, expected } : before, after, relabeled });
    }
  }

  const shared = matches.length + edited.length + otherLabel.length;
  if (shared === 0) throw new DecGuardError("report", "the two reports have no case id in common");
  refusePositions(edited, shared);
  if (matches.length === 0) {
    throw new DecGuardError("report", "the two reports share no unedited case whose label both decisions have");
  }
  return { matches, edited, otherLabel };
}

function refusePositions(edited: readonly Pair[], shared: number): void {
  const [first] = edited;
  if (!first) return;
  const earlierInputs = new Set(edited.map(({ before }) => canonicalJson(before.input)));
  const moved = edited.filter(({ after }) => earlierInputs.has(canonicalJson(after.input)));
  if (edited.length <= MOST.edited * shared && moved.length <= MOST.moved * shared) return;
  const { before, after } = first;
  throw new DecGuardError(
    "report",
    `the case ${quote(after.case_id)} has another input in each report: ${quote(before.input)} and ${quote(after.input)}; ` +
      `that is so for ${whole(edited.length)} of ${counted(shared, "shared id")}, too many to leave out. ` +
      "If the ids are positions, which shift when the file is edited, give the cases ids or set dataset.id_from: input",
  );
}
