import type { Production } from "@decguard/contracts/internal";
import { didYouMean, isObject, LIMITS, nameMatcher, nestsTooDeep, quote } from "@decguard/contracts/internal/reading";
import type { Scored } from "@decguard/metrics/internal";
import type { Action, DecisionRecord } from "@decguard/policy";
import { ACTIONS } from "@decguard/policy/internal";
import type { TallySettings } from "../settings.js";
import { answerReader } from "./answer.js";
import {
  BadRow,
  FatalRow,
  isOurs,
  labelReader,
  OTHER_NAMES,
  readAmount,
  readFlag,
  readName,
  wrongType,
} from "./fields.js";
import { readFeature, readSegment, valueOfKey } from "./keys.js";
import { timeReader } from "./timestamp-field.js";

/** What a valid record says. */
export interface Logged extends Scored {
  selected: number;
  /** Milliseconds since 1970. Worked out only for a window or a time range. */
  time?: number | undefined;
  id?: string | number | undefined;
  input?: unknown;
  /** Its value for each segment key. */
  segments?: (string | undefined)[];
}

export type Columns = NonNullable<Production["columns"]>;

export interface RecordRules {
  settings: TallySettings;
  features?: readonly string[] | undefined;
  ignoreFields: readonly string[];
  skipOthers: boolean;
  columns: Columns | undefined;
  timezone: string | undefined;
  /** Whether outcomes come in a file of their own. */
  joinsOutcomes: boolean;
  /** Set when records are drawn for labelling, which takes their ids and inputs. */
  isSampling?: boolean | undefined;
  /** A baseline may have been logged under another `decision.threshold`, so its `selected` stands as it is. */
  isBaseline?: boolean | undefined;
}

export const FIELDS: readonly (keyof DecisionRecord)[] = [
  "probabilities",
  "decision",
  "selected",
  "confidence",
  "outcome",
  "outcome_correct",
  "action",
  "fallback",
  "timestamp",
  "latency_ms",
  "cost",
  "id",
  "input",
  "backend",
  "model",
  "model_version",
  "metadata",
];

const matchAction = nameMatcher(ACTIONS);

/** Validates one record: a `BadRow` is thrown, and another decision's record, if those are skipped, gives undefined. */
export function recordReader(rules: RecordRules): (row: unknown) => Logged | undefined {
  const { decision, segments, window, since, until } = rules.settings;
  const readTime = timeReader(rules.timezone, (window ?? since ?? until) !== null);
  const { labels } = decision;
  const allowed = new Set([...FIELDS, ...rules.ignoreFields]);
  const ignoredFields = FIELDS.filter((field) => rules.ignoreFields.includes(field));
  const readLabel = labelReader(labels);
  const readAnswer = answerReader(rules.settings, rules.isBaseline);

  /** Allowed fields, in the places that they last had. One writer keeps one order, so most need no look-up. */
  const lastOrder: string[] = [];

  function requireKnownFields(row: object): void {
    let place = 0;
    for (const field in row) {
      if (field !== lastOrder[place] && !allowed.has(field)) throw unknownField(field);
      lastOrder[place++] = field;
    }
  }

  return (row) => {
    if (!isObject(row)) throw notARecord(row);
    for (const field of ignoredFields) row[field] = undefined;
    if (!isOurs(row.decision, decision.name, rules.skipOthers)) return undefined;
    requireKnownFields(row);

    const { distribution, selected, confidence } = readAnswer(row);
    const outcome = readLabel("outcome", row.outcome);
    const action = readAction(row.action);
    const metadata = readMetadata(row);
    readName("backend", row.backend);
    readName("model", row.model);
    readName("model_version", row.model_version);
    const derived = { selected: labels[selected], action };
    return {
      distribution,
      selected,
      confidence,
      truth: outcome,
      correct: correctness(labels, selected, outcome, readFlag("outcome_correct", row.outcome_correct)),
      action,
      fallback: readFallback(row.fallback, action),
      latency: readAmount("latency_ms", row.latency_ms),
      cost: readAmount("cost", row.cost),
      time: readTime(row.timestamp),
      id: readName("id", row.id),
      input: row.input,
      features: rules.features?.map((name) => ({
        name,
        value: readFeature(name, valueOfKey(name, row, metadata, derived)),
      })),
      segments: segments.map((key) => readSegment(key, row, metadata, derived)),
    };
  };
}

/** Whether the answer was right, by the outcome and by the `stated` flag, which must agree. */
export function correctness(
  labels: readonly string[],
  selected: number,
  outcome: number | undefined,
  stated: boolean | undefined,
): boolean | undefined {
  if (outcome === undefined) return stated;
  const correct = outcome === selected;
  if (stated === undefined || stated === correct) return correct;
  const facts = `the answer is ${quote(labels[selected])} and the outcome is ${quote(labels[outcome])}`;
  throw new BadRow(`outcome_correct is ${stated}, but ${facts}`);
}

/** A list of objects would be many records. */
function notARecord(row: unknown): BadRow {
  const error = wrongType("this record", row, "an object");
  return Array.isArray(row) && row.some(isObject) ? new FatalRow(error.message) : error;
}

function unknownField(field: string): BadRow {
  const guess = didYouMean(field, FIELDS);
  const advice = guess
    ? `${guess} Say so in production.columns, or list it in production.ignore_fields`
    : `; move it into metadata, or list it in production.ignore_fields; ${OTHER_NAMES}`;
  return new BadRow(`unknown field ${quote(field)}${advice}`);
}

function readAction(value: unknown): Action | undefined {
  if (value === undefined || value === null) return undefined;
  const action = ACTIONS.find((name) => name === value) ?? matchAction(value);
  if (action === undefined) throw wrongType("action", value, `one of ${ACTIONS.join(", ")}`);
  return action;
}

function readFallback(value: unknown, action: Action | undefined): boolean | undefined {
  const stated = readFlag("fallback", value);
  if (action === undefined) return stated;
  // Beside any other action, true means that the fallback answered, and that the action is what came of it.
  if (action !== "fallback") return stated ?? false;
  if (stated !== false) return true;
  throw new BadRow(`fallback is ${stated}, but action is ${quote(action)}`);
}

function readMetadata({ input, metadata }: Record<string, unknown>): Record<string, unknown> | undefined {
  requireShallow(input, 1);
  if (metadata === undefined || metadata === null) return undefined;
  if (!isObject(metadata)) throw wrongType("metadata", metadata, "an object");
  // Value by value, as most are scalars and a walk of the whole would allocate for each record.
  for (const key in metadata) requireShallow(metadata[key], 2);
  return metadata;
}

function requireShallow(value: unknown, levelsAbove: number): void {
  if (typeof value === "object" && nestsTooDeep(value, LIMITS.nesting - levelsAbove)) {
    throw new BadRow(`this record nests deeper than ${LIMITS.nesting} levels`);
  }
}
