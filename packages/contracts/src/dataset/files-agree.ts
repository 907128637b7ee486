// What the files of one dataset must have in common, and what they must not.

import { existsSync, realpathSync } from "node:fs";
import { quote } from "@decguard/policy/internal";
import { nameMatcher } from "../files/names.js";
import { isFolder, isParquetFile, partsUnder } from "../files/parquet/parquet-files.js";
import { DecGuardError } from "../messages/errors.js";
import { isAnswerField } from "../saved-table.js";
import type { Case } from "./case.js";
import type { OnNotice } from "./table-cases.js";

export interface CasesFile {
  path: string;
  cases: Case[];
  /** Whether it has the column of the labels. Undefined for JSON, which has no header to tell. */
  hasLabelColumn: boolean | undefined;
}

/** A file whose labels stand under another name would be read as unlabelled, and only the others would be judged. */
export function requireSameLabelColumn(
  files: CasesFile[],
  column: string,
  labels: readonly string[],
  onNotice: OnNotice,
): void {
  const isLabelled = ({ cases }: CasesFile) => cases.some(({ expected }) => expected !== null);
  const labelled = files.find(isLabelled);
  if (!labelled) return;
  for (const file of files) {
    if (isLabelled(file) || file.hasLabelColumn) continue;
    const rival = fieldOfLabels(file.cases, labels);
    const problem = `${file.path} has no ${quote(column)}, which holds the labels of ${labelled.path}`;
    // A JSON row leaves out a label that is not known.
    if (file.hasLabelColumn === undefined && rival === undefined) {
      onNotice?.(`${problem}, so its cases are unlabelled`);
      continue;
    }
    const advice =
      rival === undefined
        ? "if its cases are unlabelled, add that column and leave it empty"
        : `its ${quote(rival)} looks like the labels, so give them one name in all files`;
    throw new DecGuardError("data", `${problem}; ${advice} (see dataset.columns.expected)`);
  }
}

/** A metadata field in which every value is a label, other than a model's answer in a saved case. */
function fieldOfLabels(cases: Case[], labels: readonly string[]): string | undefined {
  const matchLabel = nameMatcher(labels);
  const onlyLabels = new Map<string, boolean>();
  for (const [field, value] of cases.flatMap(({ metadata }) => Object.entries(metadata))) {
    if (isAnswerField(field) || value === null || value === "" || onlyLabels.get(field) === false) continue;
    onlyLabels.set(field, matchLabel(value) !== undefined);
  }
  return [...onlyLabels].find(([, holds]) => holds)?.[0];
}

/** Throws if a Parquet part is reached by two of the paths, as by its folder and by its own name. */
export function requireNoSharedPart(paths: readonly string[]): void {
  const reachedBy = new Map<string, string>();
  for (const path of paths) {
    for (const part of isFolder(path) ? partsUnder(path) : [path].filter(isParquetFile)) {
      const file = existsSync(part) ? realpathSync(part) : part;
      const other = reachedBy.get(file);
      if (other !== undefined) {
        throw new DecGuardError("data", `${other} and ${path} both hold ${part}, so its cases would count twice`);
      }
      reachedBy.set(file, path);
    }
  }
}
