import { type Answer, type Asker, type Question, recut } from "@decguard/backends/internal";
import { type AuditSettings, itemAt, type Selection, valueFor } from "@decguard/contracts/internal";
import { adversarialRobustness } from "../checks/live/adversarial-robustness.js";
import { counterfactualFlip } from "../checks/live/counterfactual-flip.js";
import type { LiveCheck } from "../checks/live/live-check.js";
import { monotonicity } from "../checks/live/monotonicity.js";
import type { LiveOutcomes, Outcome } from "../checks/standard-check.js";
import { entryOf, isSelected } from "../selection.js";
import { LIVE_NAMES, type LiveName, ownSettings } from "../standard-settings.js";
import { drawRows } from "./sample.js";
import type { Scene, Trial } from "./trial.js";

const CHECKS: { [Name in LiveName]: LiveCheck<Name> } = {
  monotonicity,
  counterfactual_flip: counterfactualFlip,
  adversarial_robustness: adversarialRobustness,
};

export interface LiveModel extends Pick<Scene, "decision" | "capabilities"> {
  seed: number;
  /** The id that a row is asked under. */
  idOf(row: number): string;
  /** Plans only the checks that the settings insist on, as in a test, where a call may cost money. */
  onlyInsisted?: boolean;
}

export interface LivePlan {
  /** The rows whose own answers the checks compare with. */
  rows: number[];
  /** The changed rows. Each is one call. */
  questions: Question[];
  /** Asks the questions. `answerTo` gives how the call for one of `rows` ended. */
  ask(asker: Asker, answerTo: (row: number) => Answer): Promise<LiveOutcomes>;
}

/** The answer with the label that the audit selects, whose threshold the runner need not know. */
export function cutBy(selection: Selection, answer: Answer): Answer {
  return answer.result ? { result: recut(answer.result, selection) } : answer;
}

/** Plans every call of the checks that ask the model. It depends on no answer, so a dry run counts exactly. */
export function planLive(context: Scene["context"], settings: AuditSettings, model: LiveModel): LivePlan {
  const { decision, capabilities, seed, idOf, onlyInsisted } = model;
  let drawn: Scene["drawn"] | undefined;

  function trialsOf<Name extends LiveName>(name: Name): [Name, Trial[]][] {
    const { category, isInsistedOn, plan } = CHECKS[name];
    const own = ownSettings(name, entryOf(settings, name).own);
    if (!isSelected(settings, name, category)) return [];
    if (onlyInsisted && !isInsistedOn(own, settings.require)) return [];
    drawn ??= drawRows(context.inputs ?? [], seed);
    return [[name, plan({ context, decision, capabilities, drawn }, own)]];
  }

  const trials = LIVE_NAMES.flatMap(trialsOf);
  const rows = trials.flatMap(([, ofCheck]) => ofCheck.flatMap((trial) => trial.rows));
  const changes = rows.flatMap(({ row, changes }) => changes.map((change) => ({ row, change })));
  const questions = changes.map(({ row, change }) => ({
    caseId: idOf(row),
    get input() {
      return change.makeInput();
    },
    variant: true,
  }));
  return {
    rows: [...new Set(rows.map(({ row }) => row))],
    questions,
    async ask(asker, answerTo) {
      const answers = questions.length > 0 ? await asker.askAll(questions) : [];
      const byChange = new Map(changes.map(({ change }, index) => [change, itemAt(answers, index)]));
      function outcomeOf({ rows, judge }: Trial): Outcome {
        const asked = rows.map(({ row, changes }) => ({
          row,
          original: cutBy(decision, answerTo(row)),
          changes: changes.map((change) => ({ ...change, answer: cutBy(decision, valueFor(byChange, change)) })),
        }));
        // A test counts the cases that got no answer against its own gate on errors.
        return judge(asked.filter(({ original }) => !original.error));
      }
      return new Map(trials.map(([name, ofCheck]) => [name, ofCheck.map(outcomeOf)]));
    },
  };
}
