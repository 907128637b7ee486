import type { Input } from "@decguard/contracts";
import { canonicalJson, fold, isObject } from "@decguard/contracts/internal";
import { byText, isBlank, isFraction } from "../context/labels.js";

interface Column<Kind, Value> {
  name: string;
  kind: Kind;
  /** Null where a row has none. */
  values: (Value | null)[];
  /** It tells rows apart and says nothing else about them. */
  isId: boolean;
}

export type Feature = Column<"number", number> | Column<"category" | "text", string>;

/** The name of the one feature that a text input has. */
const WHOLE_INPUT = "input";

/** Several checks read the same frozen list. */
const known = new WeakMap<readonly Input[], Feature[]>();

/** The fields of inputs as columns, by name. A nested field is `outer.inner`. */
export function featuresOf(inputs: readonly Input[] = []): Feature[] {
  const features = known.get(inputs) ?? [...columnsOf(inputs)].map(([name, cells]) => featureOf(name, cells, inputs));
  known.set(inputs, features);
  return features.toSorted((a, b) => byText(a.name, b.name));
}

function columnsOf(inputs: readonly Input[]): Map<string, unknown[]> {
  const columns = new Map<string, unknown[]>();
  function put(name: string, value: unknown, row: number): void {
    if (isObject(value) && !(value instanceof Date)) {
      for (const key of Object.keys(value)) put(`${name}.${key}`, value[key], row);
      return;
    }
    const column = columns.get(name) ?? [];
    if (column.length === 0) columns.set(name, column);
    column[row] = value;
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

function featureOf(name: string, cells: unknown[], inputs: readonly Input[]): Feature {
  const filled = inputs.map((_, row) => (isBlank(cells[row]) || Number.isNaN(cells[row]) ? null : cells[row]));
  const values = numbersWithGaps(filled) ?? filled;
  const present = values.filter((value) => value !== null);
  const isId = isNamedAsId(name, present);
  if (present.length > 0 && values.every((value) => value === null || isNumber(value))) {
    return { name, kind: "number", values, isId };
  }
  const texts = values.map((value) => (value === null ? null : textOf(value)));
  const distinct = [...new Set(texts)].filter((text) => text !== null);
  const isWholeInput = name === WHOLE_INPUT && inputs.some((input) => typeof input === "string");
  const kind = isWholeInput || isFreeText(distinct, present.length) ? "text" : "category";
  return { name, kind, values: texts, isId: isId || (distinct.length === inputs.length && areCodes(distinct)) };
}

const NO_VALUE = /^\s*(?:#?n\/?a|nan|null|none|[?-])\s*$/i;
const NUMERAL = /^\s*-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d{1,2})?\s*$/i;

/** One `NA` makes a table's column text, and as text a leak or a proxy in it would go unseen. */
function numbersWithGaps(values: unknown[]): (number | null)[] | undefined {
  const isGap = (value: unknown) => typeof value === "string" && NO_VALUE.test(value);
  const isNumeral = (value: unknown) => isNumber(value) || (typeof value === "string" && NUMERAL.test(value));
  const fits = values.every((value) => value === null || isNumeral(value) || isGap(value));
  if (!fits || !values.some(isGap) || !values.some(isNumeral)) return undefined;
  return values.map((value) => (isNumeral(value) ? Number(value) : null));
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
  const [mostlyUnique, many] = [distinct.length * 2 > rows, distinct.length > FEW_VALUES];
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
