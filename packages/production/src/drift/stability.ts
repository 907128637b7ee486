import {
  FEATURES,
  type Part,
  SCORE,
  SCORES,
  type Scorecard,
  type Spread,
  type Spreads,
  type Stability,
  stabilityOf,
} from "@decguard/metrics/internal";

/** Why there is no index: a side was counted without the tally, or none of its records has a value. */
export type NoStability = "today_not_tallied" | "baseline_not_tallied" | "none_today" | "none_in_baseline";

export interface StabilityFigures {
  score_psi?: number;
  score_psi_floor?: number;
  features?: { name: string; psi: number; floor: number }[];
}

/** A tally that covers only some of the records, as after a merge of parts with other features, is none. */
function wholeSpread(card: Scorecard, part: Part<Spreads>, name: string): Spread | undefined {
  const spread = card.find(part)?.byName.get(name);
  return spread?.n === card.rows ? spread : undefined;
}

/** The population stability of the score and of each feature, between today's records and a baseline's. */
export class Stabilities {
  constructor(
    readonly today: Scorecard,
    readonly past: Scorecard,
    readonly confidenceLevel: number,
  ) {}

  ofScore(): Stability | NoStability {
    return this.#of(SCORES, SCORE);
  }

  ofFeature(name: string): Stability | NoStability {
    return this.#of(FEATURES, name);
  }

  /** Only what both sides were tallied for. */
  toJSON(): StabilityFigures {
    const score = this.ofScore();
    const names = [...(this.today.find(FEATURES)?.byName.keys() ?? [])].sort();
    const features = names.flatMap((name) => {
      const found = this.ofFeature(name);
      return typeof found === "string" ? [] : { name, psi: found.psi, floor: found.floor };
    });
    return {
      ...(typeof score !== "string" && { score_psi: score.psi, score_psi_floor: score.floor }),
      ...(features.length > 0 && { features }),
    };
  }

  #of(part: Part<Spreads>, name: string): Stability | NoStability {
    const now = wholeSpread(this.today, part, name);
    const before = wholeSpread(this.past, part, name);
    if (this.today.rows === 0) return "none_today";
    if (!now) return "today_not_tallied";
    if (now.missing === now.n) return "none_today";
    if (!before) return "baseline_not_tallied";
    if (before.missing === before.n) return "none_in_baseline";
    return stabilityOf(now, before, this.confidenceLevel) ?? "none_today";
  }
}
