import { answerOf } from "@decguard/backends/internal";
import { isObject, optionName } from "@decguard/contracts/internal";
import {
  ANSWER_PREFIX,
  CASE_COLUMNS,
  type SavedAnswer,
  savedCasesCsv,
  withAnswer,
} from "@decguard/contracts/internal/saved-table";
import type { CaseResult } from "@decguard/judge/internal";
import type { Document, TestReport } from "@decguard/reports";
import { compactJson, writeWhole } from "@decguard/reports/internal";
import { usageError } from "../option-schema.js";
import type { DocumentOptions } from "../options.js";
import { type LabelFile, requireNoLabels } from "./labels-kept.js";
import { checkOutputs, NotSavedError } from "./output.js";

interface SaveCasesOptions extends DocumentOptions {
  saveCases?: string;
}

/** The file to write, if any, as `checkOutputs` takes it. */
export function casesFile({ saveCases }: SaveCasesOptions): string[] {
  if (saveCases === undefined) return [];
  if (/\.(?:csv|jsonl)$/i.test(saveCases)) return [saveCases];
  throw usageError(`${optionName("saveCases")} takes a .csv or a .jsonl file, not "${saveCases}"`);
}

/** Saved cases in which `expected` still agrees with what the row says of the answer. */
const UNCORRECTED: LabelFile = {
  known: [...CASE_COLUMNS, `${ANSWER_PREFIX}selected`],
  isUntouched(fields) {
    const answer = isObject(fields.metadata) ? fields.metadata : fields;
    if (!(`${ANSWER_PREFIX}selected` in answer)) return false;
    const textOf = (value: unknown) => String(value ?? "");
    const expected = textOf(fields.expected);
    const selected = textOf(answer[`${ANSWER_PREFIX}selected`]);
    const correct = expected === "" || selected === "" ? null : expected === selected;
    return textOf(answer[`${ANSWER_PREFIX}correct`]).toLowerCase() === textOf(correct);
  },
};

/** Fails before the work starts if the cases would replace another file, or saved ones that someone has corrected. */
export async function checkCasesFile(options: SaveCasesOptions, inputs: readonly unknown[] = []): Promise<void> {
  await checkOutputs({}, inputs, casesFile(options));
  for (const path of casesFile(options)) await requireNoLabels(path, UNCORRECTED);
}

/** The datasets that a stored run was made from, which its cases may not replace. */
export function datasetsOf({ dataset }: TestReport): string[] {
  return dataset.path === null ? [] : [dataset.path, ...dataset.path.split(", ")];
}

/** Call it once `document` is saved, so that a failure here loses nothing. A diff gives its `baseline` run's results too. */
export async function saveCases(
  document: Document,
  { results, baseline }: { results: readonly CaseResult[]; baseline?: readonly CaseResult[] },
  { saveCases: path, onNotice }: SaveCasesOptions,
): Promise<void> {
  if (path === undefined) return;
  const before = baseline && new Map(baseline.map((result) => [result.case_id, result]));
  const cases = worstFirst(results).map((result) =>
    withAnswer({ ...result, id: result.case_id }, answerIn(result), before && answerIn(before.get(result.case_id))),
  );
  const pieces = /\.csv$/i.test(path) ? [savedCasesCsv(cases)] : cases.map((item) => `${compactJson(item)}\n`);
  try {
    // Someone may have corrected a label while the model was being asked.
    await requireNoLabels(path, UNCORRECTED);
    await writeWhole(path, pieces);
  } catch (cause) {
    throw new NotSavedError(document, cause);
  }
  onNotice?.(`saved ${cases.length} ${cases.length === 1 ? "case" : "cases"} to ${path}`);
}

function isCorrect(result: CaseResult): boolean | null {
  const answer = answerOf(result);
  return answer && result.expected !== null ? answer.selected === result.expected : null;
}

/** Wrong answers, the most confident first. Then errors, unlabelled cases and right answers, the least confident first. */
function worstFirst(results: readonly CaseResult[]): CaseResult[] {
  const ranked = results.map((result) => {
    const answer = answerOf(result);
    const correct = isCorrect(result);
    const confidence = answer?.confidence ?? 0;
    if (correct === false) return { result, group: 0, order: -confidence };
    if (!answer) return { result, group: 1, order: 0 };
    return { result, group: correct === null ? 2 : 3, order: confidence };
  });
  return ranked.sort((a, b) => a.group - b.group || a.order - b.order).map(({ result }) => result);
}

function answerIn(result: CaseResult | undefined): SavedAnswer {
  const { selected = null, confidence = null } = (result && answerOf(result)) ?? {};
  return { selected, confidence, error: result?.error };
}
