import { DecGuardError } from "@decguard/contracts";
import { isObject, SAMPLE_WEIGHT, withoutTextMark } from "@decguard/contracts/internal/reading";
import { whole } from "@decguard/metrics/internal/figures";
import { BadRow, isOurs, joinKey, labelReader, OTHER_NAMES, readFlag, readName, wrongType } from "../records/fields.js";
import type { RecordRules } from "../records/record.js";
import { forEachRow, type Layout, type RowSource } from "../records/rows.js";
import { LARGEST_SAMPLE } from "../sample/draw.js";
import { areInWeightedOrder, IDS_TO_TELL_ORDER } from "../sample/order.js";
import type { SampleRow } from "./labelled-sample.js";
import { OutcomeIndex } from "./outcome-index.js";

export interface Outcomes {
  index: OutcomeIndex;
  /** Set when the file has weights: a row for each entry of the index, labelled or not. */
  sample: SampleRow[] | undefined;
}

/** Other fields are passed over: such a file is often an export, with a reviewer and a date. */
export async function readOutcomes(source: RowSource, layout: Layout, rules: RecordRules): Promise<Outcomes> {
  const { name, labels } = rules.settings.decision;
  const index = new OutcomeIndex(labels);
  const readLabel = labelReader(labels);
  const sample: SampleRow[] = [];
  const firstIds: string[] = [];
  let isSample: boolean | undefined;
  await forEachRow(source, layout, (row) => {
    if (!isObject(row)) throw wrongType("this outcome", row, "an object");
    if (!isOurs(row.decision, name, rules.skipOthers)) return;
    const id = readName("id", row.id);
    if (id === undefined) throw new BadRow(`no id; an outcome is joined to its record by id; ${OTHER_NAMES}`);
    if (firstIds.length < IDS_TO_TELL_ORDER) firstIds.push(withoutTextMark(String(id)));
    const weight = readWeight(row[SAMPLE_WEIGHT]);
    isSample ??= weight !== undefined;
    if (isSample !== (weight !== undefined)) {
      throw new BadRow(`only some rows have a ${SAMPLE_WEIGHT}; keep a sample apart from other outcomes`);
    }
    if (!isSample && row.outcome === undefined && row.outcome_correct === undefined) {
      throw new BadRow(
        `no outcome or outcome_correct; give one of them, or null if it is not known yet; ${OTHER_NAMES}`,
      );
    }
    const outcome = readLabel("outcome", row.outcome);
    const correct = readFlag("outcome_correct", row.outcome_correct);
    if (!isSample && outcome === undefined && correct === undefined) return;
    const entry = index.add(joinKey(id), outcome, correct);
    if (weight === undefined) return;
    if (entry >= LARGEST_SAMPLE) throw new BadRow(`a sample has at most ${whole(LARGEST_SAMPLE)} ids`);
    sample[entry] = { id: joinKey(id), weight: weight + (sample[entry]?.weight ?? 0) };
  });
  if (!isSample && areInWeightedOrder(firstIds)) {
    const problem = `these rows are a sample that favours doubtful answers, and its ${SAMPLE_WEIGHT} is missing`;
    const advice = "put that column back under its name; drawing with the same log, size and seed gives it again";
    throw new DecGuardError("data", `${source.path}: ${problem}, so every figure would be biased; ${advice}`);
  }
  return { index, sample: isSample ? sample : undefined };
}

function readWeight(value: unknown): number | undefined {
  if (value === undefined || value === null) return undefined;
  if (typeof value === "number" && value >= 1 && value <= Number.MAX_SAFE_INTEGER) return value;
  throw wrongType(SAMPLE_WEIGHT, value, "the number of records that the row stands for, 1 or more");
}
