import { isObject, quote } from "@decguard/policy/internal";
import { nameMatcher } from "../files/names.js";
import type { RowProblem } from "../files/row-errors.js";
import { didYouMean, notALabel } from "../messages/suggest.js";
import { canonicalJson, sha256 } from "../support/hash.js";
import { LIMITS, nestsTooDeep } from "../support/limits.js";

/** What a model is asked about: text, or a JSON object. */
export type Input = string | Record<string, unknown>;

/** A case as a dataset gives it. */
export interface CaseInput {
  input: Input;
  /** The right label. Absent or null means unlabelled. */
  expected?: string | number | boolean | null;
  /** Default `case-<n>`, counted from 1. */
  id?: string | number | null;
  metadata?: Record<string, unknown> | null;
}

export interface Case {
  id: string;
  input: Input;
  /** Spelled as the contract spells it. */
  expected: string | null;
  metadata: Record<string, unknown>;
}

export const CASE_FIELDS = ["input", "expected", "id", "metadata"];
const PATH_INTO_LIST = "for a part of a list, set dataset.columns.input to a path such as input.-1.content";

export const isInput = (value: unknown): value is Input => typeof value === "string" || isObject(value);

/** `1e999` parses as Infinity, which a request or a report would hold as null. */
function overflows(value: unknown): boolean {
  if (typeof value === "number") return !Number.isFinite(value);
  return typeof value === "object" && value !== null && Object.values(value).some(overflows);
}

interface Place {
  path: string;
  line: number;
}

/** Returns a function from each row in turn, of one file or several, to its case or to what is wrong with it. */
export function caseReader(labels: readonly string[], idFromInput: boolean) {
  const matchLabel = nameMatcher(labels);
  const placeOfId = new Map<string, Place>();
  const advised = new Set<string>();
  const copies = new Map<string, number>();
  let position = 0;

  function defaultId(input: Input): string {
    if (!idFromInput) return `case-${position}`;
    const id = sha256(canonicalJson(input)).slice(0, 16);
    const copy = (copies.get(id) ?? 0) + 1;
    copies.set(id, copy);
    return copy === 1 ? id : `${id}-${copy}`;
  }

  /** A setting mends every row at once, so it is named for the first alone. */
  function once(advice: string): string {
    if (advised.has(advice)) return "";
    advised.add(advice);
    return `; ${advice}`;
  }

  return (row: unknown, place: Place): Case | RowProblem => {
    position++;
    if (!isObject(row)) return "a case must be an object with an input";
    const unknown = Object.keys(row).find((key) => !CASE_FIELDS.includes(key));
    if (unknown !== undefined) {
      const hint =
        didYouMean(unknown, CASE_FIELDS) || once("move it into metadata, or name the fields in dataset.columns");
      return `unknown field ${quote(unknown)}${hint}`;
    }
    const { input, expected = null } = row;
    const metadata = row.metadata ?? {};
    if (input === undefined || input === null) return "no input";
    if (Array.isArray(input)) return `input must be text or an object${once(PATH_INTO_LIST)}`;
    if (!isInput(input)) return "input must be text or an object";
    if (!isObject(metadata)) return "metadata must be an object";
    if ([input, metadata, expected, row.id].some((value) => nestsTooDeep(value))) {
      return `nested more than ${LIMITS.nesting} levels deep`;
    }
    if (overflows([input, metadata])) return "holds a number too large to store; write it as text";

    const label = expected === null ? null : matchLabel(expected);
    if (label === undefined) return () => `expected: ${notALabel(expected, labels)}`;

    const given = row.id ?? defaultId(input);
    if (typeof given === "number" && Math.abs(given) > Number.MAX_SAFE_INTEGER) {
      return "id is too large a number to keep its digits; write it as text";
    }
    if ((typeof given !== "string" && typeof given !== "number") || given === "") return "id must be text or a number";
    const id = String(given);
    const first = placeOfId.get(id);
    if (first) {
      const repeated = `the id ${quote(id)} is repeated; it is first used on line ${first.line}`;
      if (first.path === place.path) {
        return `${repeated}${once("if that column is no id, rename it, or name another in dataset.columns.id")}`;
      }
      return `${repeated} of ${first.path}${once("ids must differ across files, so name another column in dataset.columns.id")}`;
    }
    placeOfId.set(id, place);
    return { id, input, expected: label, metadata };
  };
}
