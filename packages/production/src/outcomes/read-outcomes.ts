import { isObject } from "@decguard/contracts/internal/reading";
import { BadRow, isOurs, joinKey, labelReader, readFlag, readName, wrongType } from "../records/fields.js";
import type { RecordRules } from "../records/record.js";
import { forEachRow, type RowSource, type TableLayout } from "../records/rows.js";
import { OutcomeIndex } from "./outcome-index.js";

const LAYOUT: TableLayout = {
  known: ["id", "outcome", "outcome_correct", "decision"],
  required: ["id"],
  advice: "outcomes need an id column, and outcome or outcome_correct",
  rowMaker(cells) {
    const id = cells.text("id");
    const decision = cells.text("decision");
    const outcome = cells.text("outcome");
    const correct = cells.flag("outcome_correct");
    // Null is an outcome that is not known yet, and undefined a table that has no place for one.
    const blank = cells.has("outcome") || cells.has("outcome_correct") ? null : undefined;
    return (row) => ({
      id: id(row),
      decision: decision(row),
      outcome: outcome(row) ?? blank,
      outcome_correct: correct(row),
    });
  },
};

/** Other fields are passed over: such a file is often an export, with a reviewer and a date. */
export async function readOutcomes(source: RowSource, { settings, skipOthers }: RecordRules): Promise<OutcomeIndex> {
  const { name, labels } = settings.decision;
  const index = new OutcomeIndex(labels);
  const readLabel = labelReader(labels);
  await forEachRow(source, LAYOUT, (row) => {
    if (!isObject(row)) throw wrongType("this outcome", row, "an object");
    if (!isOurs(row.decision, name, skipOthers)) return;
    const id = readName("id", row.id);
    if (id === undefined) throw new BadRow("no id; an outcome is joined to its record by id");
    if (row.outcome === undefined && row.outcome_correct === undefined) {
      throw new BadRow("no outcome or outcome_correct; give one of them, or null if it is not known yet");
    }
    const outcome = readLabel("outcome", row.outcome);
    const correct = readFlag("outcome_correct", row.outcome_correct);
    if (outcome !== undefined || correct !== undefined) index.add(joinKey(id), outcome, correct);
  });
  return index;
}
