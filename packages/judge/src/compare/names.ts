import { parse } from "node:path";
import { backendsOf, itemAt, type LoadedContract } from "@decguard/contracts/internal";
import type { Provenance, TestEvidence } from "../documents/test-report.js";
import { backendInContract } from "../runs/backend-name.js";

type Named = Pick<Provenance, "backend" | "path">;

/**
 * The backend of the contract that a report stands for. A model that was tested as some contract's only backend, or as
 * code, has no name there. Its report stands for the declared backend that its file is named after, if there is one.
 */
export function roleOf(report: TestEvidence, path: string | null, loaded: LoadedContract | undefined): string {
  const { name } = report.backend;
  if (!loaded || backendInContract(report) !== "default") return name;
  const declared = backendsOf(loaded.contract);
  // Code can be given a name of its own, which says more than its file's.
  if (name !== "default" && declared.has(name)) return name;
  const stem = path === null ? "" : asName(parse(path).name);
  return declared.has(stem) ? stem : name;
}

/**
 * A name for each row that a contract accepts as a backend's. It is the backend's own, and where several reports have
 * the same, the first of these that tells them apart: the file's name, its folder's, the model's, or a number.
 */
export function distinctNames(reports: readonly { role: string; source: Named }[]): string[] {
  const names = reports.map(({ role }) => asName(role) || "model");
  for (const name of new Set(names)) {
    const positions = names.flatMap((other, position) => (other === name ? position : []));
    if (positions.length === 1) continue;
    const sources = positions.map((position) => itemAt(reports, position).source);
    // A contract keeps "default" for its `backend`, so no other model can be declared under that name.
    const taken = new Set(["", ...[...names, "default"].filter((other) => other !== name)]);
    const isUsable = (list: string[]) => new Set(list).size === list.length && !list.some((one) => taken.has(one));
    const chosen = OTHER_NAMES.map((nameOf) => sources.map((source) => asName(nameOf(source) ?? ""))).find(isUsable);
    for (const [index, position] of positions.entries()) {
      names[position] = chosen ? itemAt(chosen, index) : numbered(name, names);
    }
  }
  return names;
}

const OTHER_NAMES: ((source: Named) => string | null)[] = [
  ({ path }) => path && parse(path).name,
  ({ path }) => path && parse(parse(path).dir).base,
  ({ backend }) => backend.model,
];

function numbered(name: string, taken: readonly string[]): string {
  let number = 1;
  while (taken.includes(`${name}-${number}`)) number++;
  return `${name}-${number}`;
}

function asName(text: string): string {
  return text.replace(/[^\w.-]+/g, "-").replace(/^[_.-]+|-+$/g, "");
}
