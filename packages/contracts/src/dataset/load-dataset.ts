import { createHash, type Hash } from "node:crypto";
import { DecGuardError, messageOf } from "../errors.js";
import { fieldsUnder } from "../files/field-path.js";
import { type JsonRow, parseJsonRow } from "../files/json-rows.js";
import { RowErrors } from "../files/row-errors.js";
import { openRows } from "../files/rows.js";
import type { LoadedContract } from "../load.js";
import { optionName } from "../option-name.js";
import type { ResolvedContract } from "../schema/contract.js";
import { type Case, type CaseInput, caseReader } from "./case.js";
import { hasInput, jsonCases, rolesOf } from "./columns.js";
import {
  type DatasetSource,
  datasetFiles,
  datasetLayout,
  datasetOptions,
  hashOfFiles,
  namesFiles,
} from "./dataset-files.js";
import { hasUnequalWeights, UNEQUAL_WEIGHTS } from "./sample-weight.js";
import { holdsSavedCases, SAVED_HEADER, savedCases } from "./saved-cases.js";
import { type OnNotice, tableCases } from "./table-cases.js";

export interface Dataset {
  /** To be shown: several files have commas between them. Null for cases given in code. */
  path: string | null;
  /** Of the files' bytes. */
  hash: string;
  cases: Case[];
}

type Batches = AsyncIterable<JsonRow[]> | Iterable<JsonRow[]>;

/** Reads the contract's dataset, or other files with the same settings, or cases given in code. */
export async function loadDataset(loaded: LoadedContract, from?: DatasetSource, onNotice?: OnNotice): Promise<Dataset> {
  const { contract, decision } = loaded;
  const readCase = caseReader(decision.labels, datasetOptions(contract).id_from === "input");

  async function read(path: string, open: (hash: Hash) => Promise<Batches> | Batches) {
    const hash = createHash("sha256");
    const errors = new RowErrors(path, "dataset");
    const cases: Case[] = [];
    for await (const rows of await open(hash)) {
      for (const row of rows) {
        const read = row.problem === undefined ? readCase(row.value, { path, line: row.line }) : row.problem;
        if (typeof read === "object") cases.push(read);
        else errors.add(row.line, read);
      }
    }
    errors.throwIfAny();
    if (cases.length === 0) throw new DecGuardError("data", `${path}: the dataset is empty`);
    return { path, hash: `sha256:${hash.digest("hex")}`, cases };
  }

  if (from !== undefined && !namesFiles(from)) {
    const rowsOf = (hash: Hash) => [Array.from(from, (item, index) => throughJson(item, index + 1, hash))];
    return { ...(await read("cases", rowsOf)), path: null };
  }

  const paths = datasetFiles(loaded, from);
  if (paths.length === 0 || paths.includes("")) {
    throw new DecGuardError("usage", `no dataset: set dataset in the contract, or pass ${optionName("dataset")}`);
  }
  const files: Dataset[] = [];
  for (const path of paths) {
    const file = await read(path, (hash) => openCases(path, contract, hash, onNotice));
    const twin = files.find(({ hash }) => hash === file.hash);
    if (twin) throw new DecGuardError("data", `${path} is a copy of ${twin.path}, so each case would count twice`);
    if (hasUnequalWeights(file.cases)) onNotice?.(`${path}: ${UNEQUAL_WEIGHTS}`);
    files.push(file);
  }
  return {
    path: paths.join(", "),
    hash: hashOfFiles(files.map(({ hash }) => hash)),
    cases: files.flatMap(({ cases }) => cases),
  };
}

/** The rows of one file, each in the shape of a case. */
async function openCases(path: string, contract: ResolvedContract, hash: Hash, onNotice: OnNotice): Promise<Batches> {
  const { columns, header } = datasetOptions(contract);
  const roles = rolesOf(columns, fieldsUsed(contract));
  const file = await openRows(path, {
    hash,
    known: [...roles.all, ...roles.keys].flatMap(fieldsUnder),
    layout: datasetLayout(contract),
    ownHeader: SAVED_HEADER,
    isRow: (value) => Object.hasOwn(value, "input") || hasInput(value, roles),
  });
  if (file.format === "table") return holdsSavedCases(file) ? savedCases(file) : tableCases(file, roles, onNotice);
  return columns || file.columns || header === false ? jsonCases(file, roles) : file.batches;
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
