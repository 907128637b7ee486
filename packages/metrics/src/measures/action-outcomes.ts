import type { Part } from "../scorecard/scorecard.js";
import { ActionOutcomes } from "../tallies/action-outcomes.js";

/** No metric reads it. It shows whether a log's outcomes come from some actions more than from others. */
export const ACTION_OUTCOMES: Part<ActionOutcomes> = {
  create: () => new ActionOutcomes(),
  add(tally, { action, correct }) {
    if (action !== undefined && correct !== undefined) tally.byAction[action].add(correct);
  },
  stored: {
    name: "action_outcomes",
    save: (tally) => tally.toJSON(),
    restore: (state) => ("by_action" in state ? ActionOutcomes.fromJSON(state) : undefined),
  },
};
