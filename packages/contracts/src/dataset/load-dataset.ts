import { createHash, type Hash } from "node:crypto";
import { hashOfFiles } from "../files/content-hash.js";
import { fieldsUnder } from "../files/field-path.js";
import { type JsonRow, parseJsonRow } from "../files/json/json-rows.js";
import { RowErrors } from "../files/row-errors.js";
import { openRows } from "../files/rows.js";
import type { LoadedContract } from "../loading/load-contract.js";
import { DecGuardError, messageOf } from "../messages/errors.js";
import { optionName } from "../messages/option-name.js";
import type { ResolvedContract } from "../schema/contract.js";
import { type Case, type CaseInput, caseReader } from "./case.js";
import { hasInput, jsonCases, rolesOf } from "./columns.js";
import { type DatasetSource, datasetFiles, datasetLayout, datasetOptions, namesFiles } from "./dataset-files.js";
import { type CasesFile, requireNoSharedPart, requireSameLabelColumn } from "./files-agree.js";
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

  async function read(path: string, batches: Batches, hash: Hash) {
    const errors = new RowErrors(path, "dataset");
    const cases: Case[] = [];
    for await (const rows of batches) {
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
    const hash = createHash("sha256");
    const rows = Array.from(from, (item, index) => throughJson(item, index + 1, hash));
    return { ...(await read("cases", [rows], hash)), path: null };
  }

  const paths = datasetFiles(loaded, from);
  if (paths.length === 0 || paths.includes("")) {
    throw new DecGuardError("usage", `no dataset: set dataset in the contract, or pass ${optionName("dataset")}`);
  }
  requireNoSharedPart(paths);
  const files: (CasesFile & { hash: string })[] = [];
  for (const path of paths) {
    const content = createHash("sha256");
    const { batches, hasLabelColumn } = await openCases(path, contract, content, onNotice);
    const file = { ...(await read(path, batches, content)), hasLabelColumn };
    const twin = files.find(({ hash }) => hash === file.hash);
    if (twin) throw new DecGuardError("data", `${path} is a copy of ${twin.path}, so each case would count twice`);
    if (hasUnequalWeights(file.cases)) onNotice?.(`${path}: ${UNEQUAL_WEIGHTS}`);
    files.push(file);
  }
  requireSameLabelColumn(files, rolesOf(datasetOptions(contract).columns).expected, decision.labels, onNotice);
  return {
    path: paths.join(", "),
    hash: hashOfFiles(files.map(({ hash }) => hash)),
    cases: files.flatMap(({ cases }) => cases),
  };
}

/** The rows of one file, each in the shape of a case. */
async function openCases(path: string, contract: ResolvedContract, hash: Hash, onNotice: OnNotice) {
  const { columns, header } = datasetOptions(contract);
  const roles = rolesOf(columns, fieldsUsed(contract));
  const file = await openRows(path, {
    hash,
    known: [...roles.all, ...roles.keys].flatMap(fieldsUnder),
    layout: datasetLayout(contract),
    ownHeader: SAVED_HEADER,
    isRow: (value) => Object.hasOwn(value, "input") || hasInput(value, roles),
  });
  if (file.format === "table" && holdsSavedCases(file)) return { batches: savedCases(file), hasLabelColumn: true };
  const hasLabelColumn = file.columns?.some((column) => fieldsUnder(roles.expected).includes(column));
  if (file.format === "table") return { batches: tableCases(file, roles, onNotice), hasLabelColumn };
  const needsArranging = columns || file.columns || header === false;
  return { batches: needsArranging ? jsonCases(file, roles) : file.batches, hasLabelColumn };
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
