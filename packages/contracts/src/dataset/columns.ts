import { isObject, quote } from "@decguard/policy/internal";
import { fieldReader, fieldsUnder } from "../files/field-path.js";
import type { JsonRow } from "../files/json/json-rows.js";
import { fold } from "../files/names.js";
import type { JsonRows } from "../files/rows.js";
import { DecGuardError } from "../messages/errors.js";
import { didYouMean, listOf } from "../messages/suggest.js";
import type { DatasetOptions } from "../schema/dataset.js";
import { canonicalJson } from "../support/hash.js";
import { nestsTooDeep } from "../support/limits.js";
import { valueFor } from "../support/lookup.js";
import { isSavedCase, isSavedFailure } from "./saved-cases.js";

type Fields = Record<string, unknown>;

/** The field behind each part of a case. `keys` are the metadata keys that the contract names. */
export function rolesOf({ input = "input", expected, id }: DatasetOptions["columns"] = {}, keys: string[] = []) {
  const inputs = [input].flat();
  const roles = { input, inputs, expected: expected ?? "expected", id: id ?? "id", keys };
  return {
    ...roles,
    /** The fields that the contract names, and which must therefore exist. */
    named: [...inputs, expected, id].filter((name) => name !== undefined),
    all: new Set([...inputs, roles.expected, roles.id]),
  };
}

export type Roles = ReturnType<typeof rolesOf>;

/** Whether a row has any of the fields that make the input. */
export function hasInput(row: Fields, { inputs }: Roles): boolean {
  return inputs.some((name) => fieldReader(name)(row) !== undefined);
}

/** Puts the rows of one file into the shape of cases. The fields with no role become metadata. */
export class Arranger {
  readonly #readers = new Map<string, (row: Fields) => unknown>();
  readonly #unseen: Set<string>;
  #first: Fields | undefined;
  /** What is wrong with the row at hand. */
  #problem: string | undefined;
  /** Whether a row was refused. Its own problem then says more than that a field was not found. */
  #hasFault = false;

  /** In a table, which Parquet is, blank text is no label and no id. */
  constructor(
    readonly roles: Roles,
    readonly isTable = true,
  ) {
    this.#unseen = new Set(roles.named);
    const onFault = (problem: string) => {
      this.#problem ??= problem;
    };
    for (const name of [...roles.all, ...roles.keys]) this.#readers.set(name, fieldReader(name, onFault));
  }

  /** A row in DecGuard's own shape, such as one from --save-failures, needs no renaming. */
  isCase(row: Fields): boolean {
    if (isSavedCase(row) || isSavedFailure(row)) return true;
    const { inputs } = this.roles;
    if (!Object.hasOwn(row, "input") || inputs.some((name) => this.#read(row, name) !== undefined)) return false;
    // Where a path into `input` finds nothing, the whole of it must not stand in for the part.
    const paths = inputs.filter((name) => fieldsUnder(name).includes("input"));
    const { input } = row;
    return typeof input === "string" || paths.every((name) => isObject(input) && Object.hasOwn(input, name));
  }

  /** `inputRow` is the row as the input sees it, where that differs. */
  arrange(line: number, row: Fields, inputRow = row): JsonRow {
    const { input, expected, id } = this.roles;
    this.#first ??= row;
    this.#problem = undefined;
    const value = {
      input: Array.isArray(input)
        ? Object.fromEntries(input.map((name) => [name, this.#take(inputRow, name) ?? null]))
        : this.#take(inputRow, input),
      expected: this.#takeCell(row, expected),
      id: this.#takeCell(row, id),
      metadata: this.#metadataOf(row),
    };
    if (this.#problem === undefined) return { line, value };
    this.#hasFault = true;
    return { line, problem: this.#problem };
  }

  /** Throws if one of the `names` that the contract states was in no row. */
  requireSeen(path: string, names: readonly string[]): void {
    const missing = names.find((name) => this.#unseen.has(name));
    if (!this.#first || missing === undefined || this.#hasFault) return;
    const fields = Object.keys(this.#first);
    const hint = didYouMean(missing, fields) || `; the first row has ${listOf(fields.map(quote), 30)}`;
    throw new DecGuardError("data", `${path}: no row has the field ${quote(missing)}; see dataset.columns${hint}`);
  }

  #read(row: Fields, name: string): unknown {
    return valueFor(this.#readers, name)(row);
  }

  #take(row: Fields, name: string): unknown {
    const value = this.#read(row, name);
    if (value !== undefined) this.#unseen.delete(name);
    else if (this.roles.named.includes(name)) this.#refuseOtherSpelling(row, name);
    return value;
  }

  /** A row with `Label` among rows with `label` would otherwise be read as unlabelled. */
  #refuseOtherSpelling(row: Fields, name: string): void {
    const other = Object.keys(row).find((key) => fold(key) === fold(name) && !this.roles.all.has(key));
    if (other === undefined) return;
    this.#problem ??= `the field ${quote(other)} is spelled ${quote(name)} in dataset.columns; use one spelling`;
  }

  #takeCell(row: Fields, name: string): unknown {
    const value = this.#take(row, name);
    return this.isTable && typeof value === "string" && value.trim() === "" ? undefined : value;
  }

  /** The keys of a `metadata` object stand beside the row's own fields. Of two with one name, it keeps its path. */
  #metadataOf(row: Fields): Fields {
    const { all, keys } = this.roles;
    const inner = !all.has("metadata") && isObject(row.metadata) ? row.metadata : undefined;
    const metadata = new Map(Object.entries(row).filter(([name]) => !all.has(name)));
    if (inner) metadata.delete("metadata");
    for (const [key, value] of Object.entries(inner ?? {})) {
      const outer = metadata.get(key) ?? null;
      if (outer === null) metadata.set(key, value);
      else if (value === null || isSame(outer, value)) continue;
      else if (keys.includes(key)) this.#problem ??= `${quote(key)} differs between the row and its metadata; keep one`;
      else metadata.set(`metadata.${key}`, value);
    }
    for (const path of keys.filter((key) => key.includes(".") && !metadata.has(key) && !all.has(key))) {
      const value = this.#read(row, path);
      if (value !== undefined) metadata.set(path, value);
    }
    return Object.fromEntries(metadata);
  }
}

const isSame = (a: unknown, b: unknown) => !nestsTooDeep([a, b]) && canonicalJson(a) === canonicalJson(b);

export async function* jsonCases(file: JsonRows, roles: Roles): AsyncGenerator<JsonRow[]> {
  const arranger = new Arranger(roles, file.columns !== undefined);
  for await (const rows of file.batches) {
    yield rows.map((row) => {
      if (row.problem !== undefined || !isObject(row.value) || arranger.isCase(row.value)) return row;
      return arranger.arrange(row.line, row.value);
    });
  }
  arranger.requireSeen(file.path, roles.named);
}
