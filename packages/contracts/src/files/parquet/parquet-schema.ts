import { isObject, quote } from "@decguard/policy/internal";
import { type FileMetaData, parquetSchema, type SchemaTree } from "hyparquet";
import { itemAt } from "../../support/lookup.js";
import { type Convert, exactConversion, plainValue } from "./parquet-values.js";

export interface ParquetColumn {
  name: string;
  /** What hyparquet knows the column as. */
  key: string;
  /** Also takes null. */
  convert: Convert;
}

/**
 * The columns of a file, each with its conversion to JSON values. This rewrites `metadata`, so that hyparquet gives
 * bare values and plain groups whose fields are named by position. Left to itself it would lose a field or a map's key
 * that is called `__proto__`, one of two that have the same name, and a map's repeated key.
 */
export function takeOverColumns(metadata: FileMetaData): ParquetColumn[] {
  const columns = fieldsOf(parquetSchema(metadata));
  const paths = leafPaths(parquetSchema(metadata));
  for (const group of metadata.row_groups) {
    for (const [index, { meta_data: chunk }] of group.columns.entries()) {
      if (chunk) chunk.path_in_schema = itemAt(paths, index);
    }
  }
  return columns;
}

function leafPaths(node: SchemaTree): string[][] {
  return node.children.flatMap((child) => (child.children.length > 0 ? leafPaths(child) : [child.path]));
}

function fieldsOf(group: SchemaTree): ParquetColumn[] {
  return group.children.map((child, index) => {
    const { name } = child.element;
    const convert = fieldConversion(child);
    child.element.name = `f${index}`;
    return { name, key: child.element.name, convert };
  });
}

function fieldConversion(node: SchemaTree): Convert {
  const convert = valueConversion(node);
  if (node.element.repetition_type === "REPEATED") return (stored) => listIn(stored).map(convert);
  return (stored) => (stored === null ? null : convert(stored));
}

function valueConversion(node: SchemaTree): Convert {
  const { element, children } = node;
  const annotation = element.logical_type?.type ?? element.converted_type;
  if (annotation === "VARIANT") return plainValue;
  const exact = exactConversion(element);
  if (children.length === 0 && !exact) return plainValue;
  delete element.logical_type;
  delete element.converted_type;
  if (exact) return exact;

  const repeated = children.length === 1 && children.find((child) => child.element.repetition_type === "REPEATED");
  if (repeated && annotation === "LIST") return listConversion(element.name, repeated);
  if (repeated && annotation?.startsWith("MAP") && repeated.children.length === 2) return mapConversion(repeated);
  return structConversion(node);
}

function structConversion(node: SchemaTree): Convert {
  const fields = fieldsOf(node);
  // Copies of one object share its layout, and have `__proto__` as a field like any other.
  const blank: Record<string, unknown> = Object.fromEntries(fields.map(({ name }) => [name, null]));
  const twin = fields.find(({ name }, index) => fields.findIndex((other) => other.name === name) < index);
  return (stored) => {
    if (twin) throw repeatedKeyError(twin.name);
    const group = groupIn(stored);
    const struct = { ...blank };
    for (const { name, key, convert } of fields) struct[name] = convert(group[key]);
    return struct;
  };
}

/** Each item is wrapped in a group of its own, except by older writers, which the format tells by these signs. */
function listConversion(listName: string, repeated: SchemaTree): Convert {
  const { name } = repeated.element;
  const isWrapped = repeated.children.length === 1 && name !== "array" && name !== `${listName}_tuple`;
  repeated.element.name = "items";
  const convertItem = isWrapped ? memberConversion(itemAt(fieldsOf(repeated), 0)) : valueConversion(repeated);
  return (stored) => listIn(groupIn(stored).items).map(convertItem);
}

function mapConversion(repeated: SchemaTree): Convert {
  repeated.element.name = "entries";
  const readers = fieldsOf(repeated).map(memberConversion);
  const readKey = itemAt(readers, 0);
  const readValue = itemAt(readers, 1);
  return (stored) => {
    const map: Record<string, unknown> = {};
    for (const entry of listIn(groupIn(stored).entries)) {
      const given = readKey(entry);
      const key = typeof given === "string" ? given : JSON.stringify(given);
      if (Object.hasOwn(map, key)) throw repeatedKeyError(key);
      // Once the key is the map's own, assigning to it does not set a prototype.
      if (key === "__proto__")
        Object.defineProperty(map, key, { enumerable: true, writable: true, configurable: true });
      map[key] = readValue(entry);
    }
    return map;
  };
}

function memberConversion({ key, convert }: ParquetColumn): Convert {
  return (group) => convert(groupIn(group)[key]);
}

const repeatedKeyError = (key: string) => new Error(`the key ${quote(key)} is repeated; keep one of them`);

function groupIn(stored: unknown): Record<string, unknown> {
  if (isObject(stored)) return stored;
  throw new Error("a group of fields is damaged");
}

function listIn(stored: unknown): unknown[] {
  if (Array.isArray(stored)) return stored;
  throw new Error("a list is damaged");
}
