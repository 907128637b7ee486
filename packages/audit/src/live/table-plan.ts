import type { Capabilities } from "@decguard/backends";
import { type Answer, type Asker, answerOf, probabilitiesOf, type Question } from "@decguard/backends/internal";
import { DecGuardError, type Input } from "@decguard/contracts";
import {
  type AuditSettings,
  isObject,
  itemAt,
  type JudgedDecision,
  unnamedColumn,
  valueFor,
} from "@decguard/contracts/internal";
import type { LiveOutcomes } from "../checks/standard-check.js";
import type { CheckContext, GateInput } from "../context/context.js";
import { featuresOf } from "../features/features.js";
import type { AuditTable } from "../sources/table.js";
import { type Agreement, agreementOf } from "./agreement.js";
import { cutBy, planLive } from "./plan.js";
import { drawRows, SAMPLE } from "./sample.js";

export interface TableFindings {
  /** With the model's answers, unless the table has predictions of its own. */
  context: CheckContext;
  live: LiveOutcomes;
  /** Set when the table has predictions of its own. */
  agreement: Agreement | undefined;
}

export interface TablePlan {
  /** The rows as they are, and as the checks change them. Each is one call. */
  rows: Question[];
  changed: Question[];
  /** `decide` goes into the context. `onChanged` is told when the changed rows have their turn. */
  ask(asker: Asker, decide: CheckContext["decide"], onChanged: () => void): Promise<TableFindings>;
}

const MOST_FAILURES_SHOWN = 5;

/** Plans every call that the audit of a table makes. */
export function planTable(
  table: AuditTable,
  settings: AuditSettings,
  model: { decision: JudgedDecision; capabilities: Capabilities; seed: number },
): TablePlan {
  const { context } = table;
  const inputs = withNumbers(context.inputs ?? []).map(withoutIndex);
  const idOf = (row: number) => String(row + 1);
  const plan = planLive({ ...context, inputs }, settings, { ...model, idOf });
  const hasColumn = settings.prediction !== undefined;
  const sample = () => drawRows(inputs, model.seed).slice(0, SAMPLE);
  const wanted = hasColumn ? new Set([...sample().map(({ row }) => row), ...plan.rows]) : inputs.keys();
  const rows = [...wanted].sort((a, b) => a - b);
  const questions = rows.map((row) => ({ caseId: idOf(row), input: itemAt(inputs, row) }));

  async function ask(asker: Asker, askOne: CheckContext["decide"], onChanged: () => void): Promise<TableFindings> {
    const decide = askOne && ((input: Input) => askOne(withoutIndex(input)));
    const answers = (await asker.askAll(questions)).map((answer) => cutBy(model.decision, answer));
    requireAnswers(answers, (index) => context.placeOf(itemAt(rows, index)));
    const byRow = new Map(rows.map((row, index) => [row, itemAt(answers, index)]));
    const answerTo = (row: number) => valueFor(byRow, row);
    onChanged();
    const live = await plan.ask(asker, answerTo);
    if (hasColumn)
      return { context: table.contextWith({ decide }), live, agreement: agreementOf(context, rows, answerTo) };
    return { context: table.contextWith({ ...asOutcomes(answers), decide }), live, agreement: undefined };
  }
  return { rows: questions, changed: plan.questions, ask };
}

const UNNAMED_INDEX = unnamedColumn(0);

/** The index helps the checks to tell rows apart, but it is no input of the model. */
function withoutIndex(input: Input): Input {
  if (!isObject(input) || !Object.hasOwn(input, UNNAMED_INDEX)) return input;
  const { [UNNAMED_INDEX]: _, ...features } = input;
  return features;
}

/** One `NA` makes a table's column text. A model is sent its numbers as numbers all the same, and null for the rest. */
function withNumbers(inputs: readonly Input[]): readonly Input[] {
  const isText = (input: Input, name: string) => isObject(input) && typeof input[name] === "string";
  const mixed = featuresOf(inputs).filter(
    ({ name, kind }) => kind === "number" && inputs.some((input) => isText(input, name)),
  );
  if (mixed.length === 0) return inputs;
  return inputs.map((input, row) => {
    const numbers = Object.fromEntries(mixed.map(({ name, values }) => [name, itemAt<unknown>(values, row)]));
    return isObject(input) ? { ...input, ...numbers } : input;
  });
}

/** A row with no answer is refused, as an empty cell of a prediction column is. */
function requireAnswers(answers: readonly Answer[], placeOf: (index: number) => string): void {
  const failures = answers.flatMap(({ error }, index) => (error ? `${placeOf(index)}: ${error.message}` : []));
  if (failures.length === 0) return;
  const count = `the model gave no answer for ${failures.length} of ${answers.length} rows`;
  throw new DecGuardError("backend", [count, ...failures.slice(0, MOST_FAILURES_SHOWN)].join("\n  "));
}

/** All of a model's answers have one form. */
function asOutcomes(answers: readonly Answer[]): Pick<GateInput, "predicted" | "probabilities" | "confidences"> {
  const probabilities = answers.flatMap(({ result }) => (result ? [probabilitiesOf(result)] : []));
  const confidences = answers.flatMap(({ answer }) => answer?.confidence ?? []);
  return {
    predicted: answers.map((answer) => ("value" in answer ? answer.value : answerOf(answer)?.selected)),
    probabilities: probabilities.length > 0 ? probabilities : undefined,
    confidences: confidences.length > 0 ? confidences : undefined,
  };
}
