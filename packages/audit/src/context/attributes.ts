import { DecGuardError } from "@decguard/contracts";
import {
  type AuditSettings,
  didYouMean,
  fieldReader,
  fieldsUnder,
  isObject,
  LIMITS,
  listOf,
  nameMatcher,
  quote,
  spellingsByGroup,
  TableCells,
  valueFor,
} from "@decguard/contracts/internal";
import { MISSING } from "@decguard/metrics/internal";
import type { Value } from "./context.js";
import { isBlank, isMissingMark, spellingsOf, textOf } from "./labels.js";
import { lineOf, type Origin, readingRows } from "./origin.js";

/** The fields that protected attributes can be taken from. */
export interface Fields extends Origin {
  names: readonly string[];
  column(name: string): readonly unknown[];
}

/** A row's metadata keys and input fields. Metadata wins where both have a name. */
export function fieldsOfRows(path: string, metadata: readonly unknown[] = [], inputs: readonly unknown[] = []): Fields {
  const names = new Set<string>();
  for (const row of [...metadata, ...inputs]) if (isObject(row)) for (const name of Object.keys(row)) names.add(name);
  const own = (row: unknown, name: string) => (isObject(row) && Object.hasOwn(row, name) ? row[name] : undefined);
  const rows = metadata.length > 0 ? metadata : inputs;
  const column = (name: string) => rows.map((_, row) => own(metadata[row], name) ?? own(inputs[row], name));
  return { path, names: [...names], column };
}

/** Each protected attribute's value for each row. Throws for an attribute that no row has. */
export function attributesOf(settings: Pick<AuditSettings, "protected" | "groups">, fields: Fields) {
  const groups = new Map(Object.entries(settings.groups));
  const derivedFrom: [string, string][] = [];
  const columns = settings.protected.map((name): [string, readonly unknown[]] => {
    const group = groups.get(name);
    const values = columnOf(fields, group?.from ?? name, group ? `groups.${name}.from` : "protected");
    if (!group) return [name, values];
    derivedFrom.push([name, group.from]);
    return [name, group.cuts ? bands(values, group.cuts, group.from, fields) : renamed(values, group.map)];
  });
  const asValue = (value: unknown): Value => (isBlank(value) ? null : textOf(value));
  const values = columns.map(([name, column]) => [name, column.map(asValue)] as const);
  return { protected: Object.fromEntries(values), derivedFrom: Object.fromEntries(derivedFrom) };
}

/** Each row's group, and the groups that join several spellings. */
export function groupsOf(attribute: string, values: readonly unknown[]) {
  const names = spellingsOf(values);
  if (names.size > LIMITS.segmentGroups) {
    const advice = "cut it into bands with audit.groups";
    throw new DecGuardError("data", `protected: ${quote(attribute)} has ${names.size} values; ${advice}`);
  }
  return {
    groups: Array.from(values, (value) => (isBlank(value) ? MISSING : valueFor(names, textOf(value)))),
    spellings: Object.fromEntries(spellingsByGroup(names)),
  };
}

/** A name with dots that is no field itself reaches into objects: `applicant.age`. */
export function valuesOf(fields: Fields, name: string): readonly unknown[] {
  const matchField = nameMatcher(fields.names);
  const written = fieldsUnder(name).find((candidate) => matchField(candidate) !== undefined);
  const field = matchField(written);
  if (written === undefined || field === undefined) return [];
  if (written === name) return fields.column(field);
  const read = fieldReader(name);
  return fields.column(field).map((value) => read({ [written]: value }) ?? null);
}

function columnOf(fields: Fields, name: string, setting: string): readonly unknown[] {
  const values = valuesOf(fields, name);
  if (!values.every(isBlank)) return values;
  const matchField = nameMatcher(fields.names);
  const field = matchField(name) ?? matchField(name.split(".")[0]);
  const others = fields.names.filter((other) => other !== field);
  const hint = didYouMean(name, others) || (others.length > 0 ? `; the fields are ${listOf(others, 30)}` : "");
  throw new DecGuardError("data", `${fields.path}: no row has a value for ${quote(name)} (${setting})${hint}`);
}

/** A value that the map does not name stays a group of its own. */
function renamed(values: readonly unknown[], map: Record<string, string> = {}): unknown[] {
  const matchKey = nameMatcher(Object.keys(map));
  return values.map((value) => {
    const key = matchKey(value);
    return key === undefined ? value : map[key];
  });
}

function bands(values: readonly unknown[], cuts: readonly number[], field: string, origin: Fields): (string | null)[] {
  const names = cuts.map((cut, index) => (index === 0 ? `${cut} or under` : `over ${cuts[index - 1]} to ${cut}`));
  return readingRows(origin, (refuse) =>
    numbersOf(values, field, origin).map((number, row) => {
      if (isBlank(number) || isMissingMark(number)) return null;
      if (typeof number !== "number")
        return refuse(row, `${field}: ${quote(number)} is not a number, so it has no band`);
      return names[cuts.findIndex((cut) => number <= cut)] ?? `over ${cuts.at(-1)}`;
    }),
  );
}

/** A field's values, with each text that is a plain number as that number. */
export function numbersOf(values: readonly unknown[], field: string, origin: Fields): unknown[] {
  // Whatever the file's own separator is, a comma in a number is read as a decimal mark.
  const cells = new TableCells({ path: origin.path, separator: ";", columns: origin.names });
  const numbers = cells.numbersIn(field, values, (row) => lineOf(origin, row));
  cells.finish();
  return numbers;
}
