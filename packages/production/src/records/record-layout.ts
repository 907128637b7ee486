import { type Cells, NameSearch } from "@decguard/contracts/internal/reading";
import { PARTIAL_FIELDS, PARTIAL_LOG_HINT } from "./answer.js";
import { nameOf, namesIn, type PlainField } from "./field-names.js";
import { OTHER_NAMES, objectFrom } from "./fields.js";
import { SEGMENT_FIELDS } from "./keys.js";
import { ProbabilityColumns } from "./probability-columns.js";
import { FIELDS, type RecordRules } from "./record.js";
import type { Layout } from "./rows.js";
import { UNNAMED_ANSWER, unnamedAnswerColumns, unnamedAnswerReader } from "./unnamed-answer.js";

/** These are read as segment keys, in their own way, or not at all. */
const OTHER_FIELDS = ["probabilities", "metadata", ...SEGMENT_FIELDS];

const PLAIN_FIELDS = FIELDS.filter((field): field is PlainField => !OTHER_FIELDS.includes(field));

export interface RecordLayout extends Layout {
  /** Follows the names that the contract gives through the rows of one file. */
  search: NameSearch;
}

/** Of the columns that are no field of a record, only segment keys, features and what may be the answer are read. */
export function recordLayout(rules: RecordRules): RecordLayout {
  const { settings, columns = {}, ignoreFields } = rules;
  const { answers = "distribution" } = settings;
  const probabilities = answers === "distribution" ? new ProbabilityColumns(rules) : undefined;
  const fields = fieldsRead(rules);
  const segments = keysRead(rules).map((key) => ({ key, ...segmentNames(key, rules, probabilities?.names ?? []) }));

  // Outcomes may come in a file of their own, and neither a baseline nor a draw needs any.
  const mayLack = (field: PlainField) =>
    field.startsWith("outcome") && (rules.joinsOutcomes || rules.isBaseline || rules.isSampling);
  const required = [
    ...fields.filter(({ field }) => columns[field] !== undefined && !mayLack(field)).map(({ name }) => name),
    // A baseline may be older than a segment key. The report then says so.
    ...(rules.isBaseline ? [] : segments.flatMap((segment) => segment.required ?? [])),
  ];
  const known = [
    ...(probabilities?.names ?? []),
    ...fields.map(({ name }) => name),
    ...segments.flatMap(({ names }) => names),
  ];
  const mayLackAnswer =
    answers === "distribution" && columns.selected === undefined && !ignoreFields.includes("selected");
  const unnamed = mayLackAnswer ? unnamedAnswerColumns([...known, ...givenNames(rules), ...ignoreFields]) : [];
  const search = new NameSearch(required);

  return {
    wanted: [...known, ...unnamed],
    known: [...known, ...unnamed, ...FIELDS],
    given: givenNames(rules),
    ignored: ignoreFields,
    search,
    watch: (row) => search.look(row),
    missing(has) {
      const names = required.filter((name) => !has(name));
      if (names.length > 0) return { names, advice: "see production.columns" };
      return missingAnswers(rules, probabilities, has);
    },
    rowMaker<Row>(cells: Cells<Row>) {
      const readProbabilities = probabilities?.reader(cells);
      const metadata = segments.map(({ key, names }) => {
        // A segment's value is text. A feature's may be a number, with the table's decimal mark.
        const isSegment = settings.segments.includes(key);
        const readers = names
          .filter((name) => cells.has(name))
          .map((name) => (isSegment ? cells.text(name) : cells.number(name, { orText: true })));
        return [key, firstOf(readers)] as const;
      });
      const present = new Map(fields.filter(({ name }) => cells.has(name)).map(({ field, name }) => [field, name]));
      function reader(field: PlainField, type: "text" | "flag" | "number") {
        const name = present.get(field);
        if (name === undefined) return undefined;
        return type === "number" ? cells.number(name, { probability: field === "confidence" }) : cells[type](name);
      }
      const decision = reader("decision", "text");
      const selected = reader("selected", "text");
      const confidence = reader("confidence", "number");
      const outcome = reader("outcome", "text");
      const correct = reader("outcome_correct", "flag");
      const action = reader("action", "text");
      const fallback = reader("fallback", "flag");
      const timestamp = reader("timestamp", "text");
      const latency = reader("latency_ms", "number");
      const cost = reader("cost", "number");
      const id = reader("id", "text");
      const input = reader("input", "text");
      // One literal gives every record the same layout, which is much quicker than filling an object in a loop.
      const recordOf = (row: Row) => ({
        decision: decision?.(row),
        selected: selected?.(row),
        confidence: confidence?.(row),
        outcome: outcome?.(row),
        outcome_correct: correct?.(row),
        action: action?.(row),
        fallback: fallback?.(row),
        timestamp: timestamp?.(row),
        latency_ms: latency?.(row),
        cost: cost?.(row),
        id: id?.(row),
        input: input?.(row),
        probabilities: readProbabilities?.(row),
        metadata: objectFrom(row, metadata),
      });
      const readUnnamed = cells.has("selected")
        ? undefined
        : unnamedAnswerReader(cells, unnamed, settings.decision.labels);
      return readUnnamed
        ? (row: Row) => Object.assign(recordOf(row), { [UNNAMED_ANSWER]: readUnnamed(row) })
        : recordOf;
    },
  };
}

function fieldsRead({ settings, columns = {}, ignoreFields, joinsOutcomes, isSampling }: RecordRules) {
  const unread = [...ignoreFields];
  if (settings.answers === "label") unread.push("confidence");
  if (!joinsOutcomes && !isSampling) unread.push("id");
  if (!isSampling) unread.push("input");
  return PLAIN_FIELDS.flatMap((field) => {
    const name = nameOf(field, columns);
    return name === undefined || unread.includes(field) ? [] : [{ field, name }];
  });
}

function keysRead({ settings, features = [] }: RecordRules): string[] {
  return [...new Set([...settings.segments, ...features])];
}

function givenNames(rules: RecordRules): string[] {
  const { columns = {} } = rules;
  const { metadata } = columns;
  const inMetadata = typeof metadata === "string" ? keysRead(rules).map((key) => `${metadata}.${key}`) : [];
  return [...namesIn(columns), ...inMetadata];
}

/** Where a segment key may be found, the likeliest first, and the name that the contract gives it, if any. */
function segmentNames(key: string, { columns = {} }: RecordRules, answerNames: readonly string[]) {
  const { metadata = "metadata" } = columns;
  const given = typeof metadata === "object" && Object.hasOwn(metadata, key) ? metadata[key] : undefined;
  if (given !== undefined) return { names: [given], required: given };
  const inMetadata = `${typeof metadata === "string" ? metadata : "metadata"}.${key}`;
  const field = SEGMENT_FIELDS.find((field) => field === key);
  if (field) return { names: [inMetadata, nameOf(field, columns) ?? []].flat(), required: columns[field] };
  const hasRole = answerNames.includes(key) || FIELDS.some((field) => field === key);
  return { names: hasRole ? [inMetadata] : [inMetadata, key] };
}

function firstOf<Row>([first, second]: ((row: Row) => unknown)[]): (row: Row) => unknown {
  return (row) => first?.(row) ?? second?.(row);
}

function missingAnswers(
  { settings, columns = {} }: RecordRules,
  probabilities: ProbabilityColumns | undefined,
  has: (name: string) => boolean,
): ReturnType<Layout["missing"]> {
  const { decision, answers = "distribution" } = settings;
  if (answers !== "distribution") {
    const needed = PARTIAL_FIELDS[answers];
    return {
      names: needed.map((field) => columns[field] ?? field).filter((name) => !has(name)),
      advice: `with production.answers: ${answers}, a table of records needs ${needed.join(" and ")}; ${OTHER_NAMES}`,
    };
  }
  const which = decision.type === "noul" ? "the positive label" : "each label";
  const byDefault = `a table of records needs a p_<label> column for ${which}; ${PARTIAL_LOG_HINT}; ${OTHER_NAMES}`;
  return {
    names: probabilities?.missing(has) ?? [],
    advice: columns.probabilities === undefined ? byDefault : "see production.columns",
  };
}
