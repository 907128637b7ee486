import { DecGuardError } from "@decguard/contracts";
import { backendsOf, itemAt, type LoadedContract } from "@decguard/contracts/internal";
import type { Scored } from "@decguard/metrics/internal";
import type { Provenance, Run, TestReport } from "../documents/test-report.js";
import { backendInContract } from "../runs/backend-name.js";
import { provenanceOf } from "../runs/provenance.js";
import { caseScorer } from "../runs/scored-cases.js";
import { distinctNames, roleOf } from "./names.js";
import { SharedCases } from "./shared-cases.js";
import { type ContractView, type Routes, underContract } from "./under-contract.js";

/** One model's answer to one case, without its distribution. */
export type Attempt = Omit<Scored, "distribution"> & Routes;

/** As much of a report as a comparison needs. */
export interface Entrant extends Pick<ContractView, "gaps"> {
  name: string;
  /** The backend of the contract that it stands for. */
  role: string;
  /** Whether a route can refer to it by its name. */
  declared: boolean;
  source: Provenance;
  evaluation: TestReport["evaluation"];
  /** One for each compared case, in the same order for every entrant. */
  attempts: Attempt[];
}

interface Reading {
  loaded: LoadedContract | undefined;
  /** A policy is for one set of labels. Without one, runs with other labels can be compared on the cases they share. */
  needsSameLabels: boolean;
}

/** Takes the reports one at a time and keeps little of each, so that many large ones fit in memory. */
export async function readEntrants(runs: AsyncIterable<Run>, reading: Reading) {
  const read: (Omit<Entrant, "name" | "attempts"> & { attempts: (Attempt | undefined)[] })[] = [];
  let cases: SharedCases | undefined;
  for await (const { report: stored, path } of runs) {
    const title = path ?? `report ${read.length + 1}`;
    const role = roleOf(stored, path, reading.loaded);
    const { report, gaps, routesOf } = underContract(stored, reading.loaded, { title, role });
    cases ??= new SharedCases(report, title);
    const score = caseScorer(report.contract.labels, null);
    const attempts = cases.add(report, title, reading.needsSameLabels).map((row): Attempt | undefined => {
      if (!row) return undefined;
      const { selected, confidence, truth, correct, latency, cost } = score(row);
      return { selected, confidence, truth, correct, latency, cost, ...routesOf(row) };
    });
    const source = provenanceOf({ report: { ...stored, contract: report.contract }, path });
    const declared = reading.loaded
      ? backendsOf(reading.loaded.contract).has(role)
      : backendInContract(stored) === stored.backend.name;
    read.push({ role, declared, source, gaps, evaluation: report.evaluation, attempts });
  }
  if (!cases || read.length < 2) throw new DecGuardError("usage", "a comparison takes two or more different reports");

  const { positions, counts } = cases.finish();
  const names = distinctNames(read);
  const entrants = read.map(
    (entrant, position): Entrant => ({
      ...entrant,
      name: itemAt(names, position),
      declared: entrant.declared && itemAt(names, position) === entrant.role,
      attempts: positions.flatMap((kept) => entrant.attempts[kept] ?? []),
    }),
  );
  return { entrants, cases: counts };
}
