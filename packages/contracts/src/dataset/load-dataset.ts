import { createHash, type Hash } from "node:crypto";
import { DecGuardError, messageOf } from "../errors.js";
import { type JsonRow, parseJsonRow } from "../files/json-rows.js";
import { RowErrors } from "../files/row-errors.js";
import { openRows } from "../files/rows.js";
import { type LoadedContract, pathFrom } from "../load.js";
import { optionName } from "../option-name.js";
import type { ResolvedContract } from "../schema/contract.js";
import type { DatasetOptions } from "../schema/dataset.js";
import { type Case, type CaseInput, caseReader } from "./case.js";
import { jsonCases, rolesOf, tableCases } from "./columns.js";

export interface Dataset {
  /** Null for cases given in code. */
  path: string | null;
  /** Of the file's bytes. */
  hash: string;
  cases: Case[];
}

export function datasetOptions({ dataset = {} }: ResolvedContract): DatasetOptions {
  return typeof dataset === "string" ? { path: dataset } : dataset;
}

/** Reads the contract's dataset, or another file with the same columns, or cases given in code. */
export async function loadDataset(loaded: LoadedContract, from?: string | readonly CaseInput[]): Promise<Dataset> {
  const { path: declared, columns, id_from } = datasetOptions(loaded.contract);
  const source = from ?? (declared && pathFrom(loaded.baseDir, declared));
  if (!source)
    throw new DecGuardError("usage", `no dataset: set dataset in the contract, or pass ${optionName("dataset")}`);

  const hash = createHash("sha256");
  const path = typeof source === "string" ? source : null;
  let batches: AsyncIterable<JsonRow[]> | Iterable<JsonRow[]>;
  if (typeof source === "string") {
    const file = await openRows(source, {
      hash,
      known: [...rolesOf(columns ?? {}).all, ...fieldsUsed(loaded.contract)],
    });
    if (file.format === "table") batches = tableCases(file, columns ?? {});
    else batches = columns || file.columns ? jsonCases(file, columns ?? {}) : file.batches;
  } else {
    batches = [Array.from(source, (item, index) => throughJson(item, index + 1, hash))];
  }

  const errors = new RowErrors(path ?? "cases", "dataset");
  const readCase = caseReader(loaded.decision.labels, id_from === "input");
  const cases: Case[] = [];
  for await (const rows of batches) {
    for (const row of rows) {
      const read = row.problem === undefined ? readCase(row.value, row.line) : row.problem;
      if (typeof read === "object") cases.push(read);
      else errors.add(row.line, read);
    }
  }
  errors.throwIfAny();
  if (cases.length === 0) throw new DecGuardError("data", `${errors.path}: the dataset is empty`);
  return { path, hash: `sha256:${hash.digest("hex")}`, cases };
}

/** A case given in code goes through JSON, so that the model is asked about exactly what the report will hold. */
function throughJson(item: CaseInput, line: number, hash: Hash): JsonRow {
  try {
    const text = `${JSON.stringify(item)}\n`;
    hash.update(text);
    return parseJsonRow(line, text);
  } catch (error) {
    return { line, problem: `cannot be written as JSON (${messageOf(error).split("\n", 1)})` };
  }
}

/** The metadata keys that the contract names, so that a header in another letter case still meets them. */
function fieldsUsed({ evaluation, regression, audit }: ResolvedContract): string[] {
  const derivedFrom = Object.values(audit?.groups ?? {}).map(({ from }) => from);
  return [...evaluation.segment_by, ...regression.segment_by, ...(audit?.protected ?? []), ...derivedFrom];
}
