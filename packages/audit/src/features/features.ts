import type { Input } from "@decguard/contracts";
import { canonicalJson, fold, isObject, itemAt } from "@decguard/contracts/internal";
import { byText, isBlank, isFraction, isMissingMark } from "../context/labels.js";
import { timesOf } from "./dates.js";

/** A column keeps only its filled cells, so that a field which few rows have costs little. */
interface Column<Kind, Value> {
  name: string;
  kind: Kind;
  /** The positions of the rows that have a value, in rising order. */
  rows: number[];
  /** The value of each of those rows. */
  cells: Value[];
  /** The same cells as amounts, if all are numbers or all are dates. */
  amounts: number[] | undefined;
  /** One entry for each row, which is null where it has no value. It is made on first use. */
  readonly values: (Value | null)[];
  /** It tells rows apart and says nothing else about them. */
  isId: boolean;
}

export type Feature = Column<"number", number> | Column<"category" | "text", string>;

/** The name of the one feature that a text input has. */
const WHOLE_INPUT = "input";

/** Several checks read the same frozen list. */
const known = new WeakMap<readonly Input[], Feature[]>();

/**
 * The fields of inputs as columns, in the order of their names. A nested field is called `outer.inner`. Those in
 * `categorical` are categories, whatever they hold.
 */
export function featuresOf(inputs: readonly Input[] = [], categorical: readonly string[] = []): Feature[] {
  const features = known.get(inputs) ?? [...columnsOf(inputs)].map(([name, cells]) => featureOf(name, cells, inputs));
  known.set(inputs, features);
  return features
    .map((feature) => (categorical.includes(feature.name) ? asCategory(feature, inputs.length) : feature))
    .sort((a, b) => byText(a.name, b.name));
}

function asCategory({ name, rows, cells }: Feature, size: number): Feature {
  const traits = { name, kind: "category", amounts: undefined, isId: false } as const;
  return columnOf(traits, { rows, cells: cells.map(String) }, size);
}

interface Filled<Value> {
  rows: number[];
  cells: Value[];
}

function columnsOf(inputs: readonly Input[]): Map<string, Filled<unknown>> {
  const columns = new Map<string, Filled<unknown>>();
  function put(name: string, value: unknown, row: number): void {
    if (isObject(value) && !(value instanceof Date)) {
      for (const key of Object.keys(value)) put(`${name}.${key}`, value[key], row);
      return;
    }
    const column = columns.get(name) ?? { rows: [], cells: [] };
    if (column.rows.length === 0) columns.set(name, column);
    // A row may have both a field `a.b` and a field `b` inside `a`. The first one with a value counts.
    if (isBlank(value) || Number.isNaN(value) || column.rows.at(-1) === row) return;
    column.rows.push(row);
    column.cells.push(value);
  }
  inputs.forEach((input, row) => {
    if (typeof input === "string") put(WHOLE_INPUT, input, row);
    else for (const key of Object.keys(input)) put(key, input[key], row);
  });
  return columns;
}

/** `index` only by itself or after `row`: a body mass index is no id. */
const ID_NAME =
  /(?:^|[\s._-])(?:id|uuid|guid|key|no|nr|number|ref)$|^(?:(?:row.?)?(?:index|idx)|row|column 1|unnamed: 0|#)$/;
const FEW_VALUES = 20;

function featureOf(name: string, filled: Filled<unknown>, inputs: readonly Input[]): Feature {
  // One `NA` makes a table's column text, and as text a leak or a proxy in it would go unseen.
  const known = filled.cells.some(isGap) ? withoutGaps(filled) : filled;
  const isNumeric = known === filled ? isNumber : isNumeral;
  if (known.cells.length > 0 && known.cells.every(isNumeric)) {
    const cells = known.cells.map(Number);
    const traits = { name, kind: "number", amounts: cells, isId: isNamedAsId(name, cells) } as const;
    return columnOf(traits, { rows: known.rows, cells }, inputs.length);
  }
  const texts = known.cells.map(textOf);
  const distinct = [...new Set(texts)];
  const isWholeInput = name === WHOLE_INPUT && inputs.some((input) => typeof input === "string");
  const kind = isWholeInput || isFreeText(distinct, texts.length) ? "text" : "category";
  const amounts = timesOf(texts);
  const isId = isNamedAsId(name, known.cells) || (distinct.length === inputs.length && areCodes(distinct));
  // Among categories, `none` may well be one of them.
  const keepsGaps = isWholeInput || (kind === "category" && !amounts);
  const kept = keepsGaps ? { rows: filled.rows, cells: filled.cells.map(textOf) } : { rows: known.rows, cells: texts };
  return columnOf({ name, kind, amounts: keepsGaps ? undefined : amounts, isId }, kept, inputs.length);
}

function columnOf<Kind, Value>(
  traits: Omit<Column<Kind, Value>, "rows" | "cells" | "values">,
  { rows, cells }: Filled<Value>,
  size: number,
): Column<Kind, Value> {
  let values: (Value | null)[] | undefined;
  return {
    ...traits,
    rows,
    cells,
    get values() {
      if (values) return values;
      values = new Array<Value | null>(size).fill(null);
      for (const [index, row] of rows.entries()) values[row] = itemAt(cells, index);
      return values;
    },
  };
}

/** What else leaves a feature without a value: a missing date, a dash, or what is left of a division by zero. */
const NO_VALUE = /^\s*(?:nat|[?-]|[+-]?inf(?:inity)?|#(?:div\/0|value|num|ref)!)\s*$/i;
const NUMERAL = /^\s*-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d{1,2})?\s*$/i;

const isGap = (value: unknown) =>
  typeof value === "string" ? isMissingMark(value) || NO_VALUE.test(value) : value === Infinity || value === -Infinity;
const isNumeral = (value: unknown) => isNumber(value) || (typeof value === "string" && NUMERAL.test(value));

function withoutGaps({ rows, cells }: Filled<unknown>): Filled<unknown> {
  return { rows: rows.filter((_, index) => !isGap(cells[index])), cells: cells.filter((cell) => !isGap(cell)) };
}

function isNamedAsId(name: string, values: unknown[]): boolean {
  const plain = fold(name.replace(/([a-z])([A-Z])/g, "$1_$2"));
  // A `region_id` that many rows share is a category like any other.
  return (
    plain === "id" || (ID_NAME.test(plain) && !values.some(isFraction) && new Set(values).size * 2 > values.length)
  );
}

const areCodes = (distinct: string[]) =>
  distinct.length > FEW_VALUES && distinct.every((text) => !/\s/.test(text) && /\d/.test(text));

/** Values that hardly recur are no categories. Values of four words or more need less to count as text. */
function isFreeText(distinct: string[], rows: number): boolean {
  const mostlyUnique = distinct.length * 2 > rows;
  const many = distinct.length > FEW_VALUES;
  const sentences = distinct.filter((text) => text.split(/\s+/, 4).length === 4);
  return sentences.length * 2 > distinct.length ? mostlyUnique || many : mostlyUnique && many;
}

const isNumber = (value: unknown): value is number => Number.isFinite(value);

function textOf(value: unknown): string {
  if (value instanceof Date) return value.toJSON();
  return typeof value === "object" ? canonicalJson(value) : String(value);
}

/** A column with case and spacing taken out of its text. Each distinct value is worked on once. */
export function folded(values: readonly (string | number | null)[]): string[] {
  const forms = new Map<string, string>();
  return values.map((value) => {
    if (typeof value !== "string") return `${value ?? ""}`;
    const form = forms.get(value) ?? fold(value).replace(/\s+/g, " ");
    forms.set(value, form);
    return form;
  });
}
