import { type Cells, NameSearch, SAMPLE_WEIGHT, withoutTextMark } from "@decguard/contracts/internal/reading";
import { nameOf } from "../records/field-names.js";
import { OTHER_NAMES } from "../records/fields.js";
import type { Columns } from "../records/record.js";
import type { Layout } from "../records/rows.js";

const FIELDS = ["id", "outcome", "outcome_correct", "decision"] as const;

type Field = (typeof FIELDS)[number];

/**
 * Outcomes often come from another system than the log. So each field has the name that `production.columns` gives if
 * the file has that name, and otherwise its own.
 */
export function outcomeLayout(columns: Columns = {}): Layout {
  const given = FIELDS.flatMap((field) => columns[field] ?? []);
  const ownName = (field: Field) => nameOf(field, { ...columns, [field]: undefined });
  const namesOf = (field: Field) => [columns[field], ownName(field)].filter((name) => name !== undefined);
  const isSampleFile = (has: (name: string) => boolean) => has(SAMPLE_WEIGHT) && has("id");
  const outcomeNames = [...namesOf("outcome"), ...namesOf("outcome_correct")];
  const search = new NameSearch([...given, ...outcomeNames]);
  // A header says which names a file has. Of nested rows, only those so far can tell.
  const isUsed = (name: string) => !search.hasMissed(name);

  return {
    known: [...given, ...FIELDS, SAMPLE_WEIGHT],
    given,
    watch: (row) => search.look(row),
    missing: (has) => ({
      names: namesOf("id").some(has) || isSampleFile(has) ? [] : namesOf("id").slice(0, 1),
      advice: `outcomes need an id column, and outcome or outcome_correct; ${OTHER_NAMES}`,
    }),
    rowMaker<Row>(cells: Cells<Row>) {
      function reader(field: Field): (row: Row) => unknown {
        const type = field === "outcome_correct" ? "flag" : "text";
        const present = namesOf(field).filter((name) => cells.has(name));
        const ways = present.map((name) => ({ name, read: cells[type](name) }));
        return (row) => ways.find(({ name }) => isUsed(name))?.read(row);
      }
      const id = reader("id");
      const decision = reader("decision");
      const outcome = reader("outcome");
      const correct = reader("outcome_correct");
      const places = outcomeNames.filter((name) => cells.has(name));
      const sampled = sampleReader(cells);
      return (row: Row) => {
        const own = sampled(row);
        // Null is an outcome that is not known yet, and undefined a file that has no place for one.
        const noOutcome = own || places.some(isUsed) ? null : undefined;
        return {
          id: own?.id ?? id(row),
          decision: decision(row),
          outcome: own?.outcome ?? outcome(row) ?? noOutcome,
          outcome_correct: correct(row),
          [SAMPLE_WEIGHT]: own?.weight,
        };
      };
    },
  };
}

/** Reads a row that `decguard sample` wrote, which has DecGuard's own names whatever the log's are. */
function sampleReader<Row>(cells: Cells<Row>) {
  // Like a probability, a weight is never written with its thousands grouped, so a comma in it is a decimal mark.
  const readWeight = cells.number(SAMPLE_WEIGHT, { probability: true });
  const readOutcome = cells.text("outcome");
  const readId = cells.text("id");
  const readWrittenId = cells.written?.("id");
  return (row: Row) => {
    const weight = readWeight(row);
    if (weight === undefined) return undefined;
    const written = readWrittenId?.(row);
    const unmarked = written && withoutTextMark(written);
    return { id: unmarked === written ? readId(row) : unmarked, outcome: readOutcome(row), weight };
  };
}
