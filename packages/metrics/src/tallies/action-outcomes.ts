import type { Scored } from "../scorecard/scored.js";
import { type Rate, RateTally } from "./rate.js";

type Action = NonNullable<Scored["action"]>;

export interface ActionOutcomesState {
  by_action: Record<Action, Rate>;
}

const ACTIONS: readonly Action[] = ["accept", "abstain", "fallback", "human_review"];

/** For each action, the right answers among those of known correctness. */
export class ActionOutcomes {
  readonly byAction: Record<Action, RateTally> = {
    accept: new RateTally(),
    abstain: new RateTally(),
    fallback: new RateTally(),
    human_review: new RateTally(),
  };

  static fromJSON(state: ActionOutcomesState): ActionOutcomes {
    const tally = new ActionOutcomes();
    for (const action of ACTIONS) tally.byAction[action] = RateTally.fromJSON(state.by_action[action]);
    return tally;
  }

  merge(other: ActionOutcomes): void {
    for (const action of ACTIONS) this.byAction[action].merge(other.byAction[action]);
  }

  toJSON(): ActionOutcomesState {
    const { accept, abstain, fallback, human_review } = this.byAction;
    return {
      by_action: {
        accept: accept.toJSON(),
        abstain: abstain.toJSON(),
        fallback: fallback.toJSON(),
        human_review: human_review.toJSON(),
      },
    };
  }
}
