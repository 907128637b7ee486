import { backendsOf, calibrationOf, givesAtLeast, type LoadedContract } from "@decguard/contracts/internal";
import type { Gap } from "../documents/origin.js";
import type { CaseResult, TestEvidence } from "../documents/test-report.js";
import { answerGaps } from "../origin/gaps.js";
import { marginsOf } from "../origin/margins.js";
import { recoverOrigin } from "../origin/recover.js";
import { backendInContract } from "../runs/backend-name.js";
import { requireSameDecision } from "../runs/same-decision.js";
import { caseScorer } from "../runs/scored-cases.js";
import { underSelection } from "../runs/under-selection.js";

/** The positions that an answer takes in the contract's `policy.routes` and in its `policy.after_fallback`. */
export interface Routes {
  route?: number | undefined;
  routeAfterFallback?: number | undefined;
}

export interface ContractView {
  /** The run, with its answers calibrated and its labels selected as the contract would. */
  report: TestEvidence;
  /** Where the contract would have got other answers from this backend. */
  gaps: Gap[];
  routesOf(row: CaseResult): Routes;
}

interface Place {
  /** What messages call the report. */
  title: string;
  /** The backend of the contract that the report stands for. */
  role: string;
}

/** A run as an application with this contract would see it. Without a contract, it is as it was stored. */
export function underContract(stored: TestEvidence, loaded: LoadedContract | undefined, place: Place): ContractView {
  if (!loaded) return { report: stored, gaps: [], routesOf: () => ({}) };
  const { decision, contract } = loaded;
  requireSameDecision(decision, stored.contract, `the contract and ${place.title}`, { anyOrder: true });
  // An export gives each declared backend its own calibration, whatever the run that stands for it was called.
  const calibration = calibrationOf(
    contract,
    backendsOf(contract).has(place.role) ? place.role : backendInContract(stored),
  );
  const selection = { threshold: decision.threshold, calibration };
  const report = givesAtLeast(stored.backend, "distribution") ? underSelection(stored, selection) : stored;

  const { labels } = report.contract;
  const { routes, after_fallback } = contract.policy ?? {};
  const first = routes && caseScorer(labels, { routes });
  const second = after_fallback && caseScorer(labels, { routes: after_fallback });
  const backend = { ...report.backend, name: place.role };
  const gathered = { ...report, backend, origin: recoverOrigin(stored, loaded), margins: marginsOf(report) };
  return {
    report,
    gaps: answerGaps(gathered, loaded),
    routesOf: (row) => ({ route: first?.(row).route, routeAfterFallback: second?.(row).route }),
  };
}
