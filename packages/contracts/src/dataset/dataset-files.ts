import { resolve } from "node:path";
import type { StatedLayout } from "../files/layout.js";
import type { LoadedContract } from "../loading/load-contract.js";
import { pathFrom } from "../loading/paths.js";
import type { ResolvedContract } from "../schema/contract.js";
import { type DatasetOptions, withPathKey } from "../schema/dataset.js";
import type { CaseInput } from "./case.js";

/** What a run may read in place of the contract's dataset: a file, several files, or the cases themselves. */
export type DatasetSource = string | readonly string[] | readonly CaseInput[];

export function namesFiles(source: DatasetSource): source is string | readonly string[] {
  return typeof source === "string" || (source.length > 0 && [...source].every((item) => typeof item === "string"));
}

export function datasetOptions({ dataset = {} }: ResolvedContract): DatasetOptions {
  return withPathKey(dataset);
}

export function datasetLayout(contract: ResolvedContract): StatedLayout {
  const { header = true, quotes, rows_at } = datasetOptions(contract);
  return { section: "dataset", header, quotes, rows_at };
}

/** The files that a run reads, in order, and each once however often it is named. Cases given in code have none. */
export function datasetFiles({ contract, baseDir }: LoadedContract, from?: DatasetSource): string[] {
  if (from !== undefined && !namesFiles(from)) return [];
  const declared = [datasetOptions(contract).path ?? []].flat().map((path) => pathFrom(baseDir, path));
  const paths = from === undefined ? declared : [from].flat();
  return paths.filter((path, index) => paths.findIndex((other) => resolve(other) === resolve(path)) === index);
}
