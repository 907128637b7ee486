import type { Scene, Trial } from "../../live/trial.js";
import type { LiveName, SettingsOf } from "../../standard-settings.js";
import { type Outcome, type StandardCheck, skipped } from "../standard-check.js";

/** A check that asks the model about changed rows. Its calls are planned and made before the gate runs. */
export interface LiveCheck<Name extends LiveName> extends StandardCheck<Name> {
  plan(scene: Scene, settings: SettingsOf<Name>): Trial[];
  /** Whether the settings ask for the check in so many words. Only then does it run in a test. */
  isInsistedOn(settings: SettingsOf<Name>, require: readonly string[]): boolean;
}

export const NO_MODEL = "there is no model to ask (pass --module or --command to decguard audit)";
export const MODEL_GONE = "the check asks the model, and these answers are on record (test again, without shards)";

/** The part of a check that runs unasked on a table, and in a test only when it is required. */
export function onRequest<Name extends LiveName>(name: Name): Pick<LiveCheck<Name>, "run" | "isInsistedOn"> {
  return {
    isInsistedOn: (_, require) => require.includes(name),
    run(_context, _settings, { live, run, require }): Outcome | Outcome[] {
      const found = live?.get(name);
      if (found) return found;
      if (!run) return skipped(`The check changes rows, and ${NO_MODEL}.`);
      if (require.includes(name)) return { verdict: "not_run", detail: `Not run: ${MODEL_GONE}.` };
      return skipped("The check makes model calls of its own, so a test runs it only when it is in require.");
    },
  };
}
