import { isObject } from "@decguard/contracts/internal/reading";
import { BadRow, isOurs, joinKey, labelReader, OTHER_NAMES, readFlag, readName, wrongType } from "../records/fields.js";
import type { RecordRules } from "../records/record.js";
import { forEachRow, type Layout, type RowSource } from "../records/rows.js";
import { OutcomeIndex } from "./outcome-index.js";

/** Other fields are passed over: such a file is often an export, with a reviewer and a date. */
export async function readOutcomes(source: RowSource, layout: Layout, rules: RecordRules): Promise<OutcomeIndex> {
  const { name, labels } = rules.settings.decision;
  const index = new OutcomeIndex(labels);
  const readLabel = labelReader(labels);
  await forEachRow(source, layout, (row) => {
    if (!isObject(row)) throw wrongType("this outcome", row, "an object");
    if (!isOurs(row.decision, name, rules.skipOthers)) return;
    const id = readName("id", row.id);
    if (id === undefined) throw new BadRow(`no id; an outcome is joined to its record by id; ${OTHER_NAMES}`);
    if (row.outcome === undefined && row.outcome_correct === undefined) {
      throw new BadRow(
        `no outcome or outcome_correct; give one of them, or null if it is not known yet; ${OTHER_NAMES}`,
      );
    }
    const outcome = readLabel("outcome", row.outcome);
    const correct = readFlag("outcome_correct", row.outcome_correct);
    if (outcome !== undefined || correct !== undefined) index.add(joinKey(id), outcome, correct);
  });
  return index;
}
