import { PROPERTY_NAMES } from "@decguard/contracts/internal";
import type { Use } from "@decguard/metrics/internal";
import { propertyMeaning } from "../../briefing/plain-check.js";
import { metricsByName, splitMetric } from "../../briefing/subject.js";
import { breakable, type Content, markup } from "./markup.js";

export interface Term {
  name: string;
  meaning: string;
}

/** The words of a page that are no metric of the catalogue. */
const OTHER_TERMS = new Map(
  Object.entries({
    interval: "The range in which the true value probably lies. More data makes it narrower.",
    uncertain:
      "The data cannot tell on which side of the limit the true value lies. More data could change the result.",
    f1: "One score for a label, from 0 to 1. It is high only when both precision and recall are.",
    confidence: "The probability that the model gives its own answer.",
    mean_confidence: "The mean probability that the model gives its own answer.",
    pairs: "A pair is one case, asked as it is and again with a small change.",
    flips: "The pairs in which the change of the input changed the answer against the property.",
    failing: "The pairs that break a limit of the property.",
    "largest move": "The most probability that moved between labels in one pair, from 0 to 1.",
    confidence_tv_distance: "The share of records that would have to change confidence to match the baseline.",
    label_tv_distance: "The share of records that would have to change answer to match the baseline.",
    estimated_accuracy: "The accuracy to expect if each confidence is right as often as it was in the baseline.",
    score_psi: "Population stability index: how far the scores have moved from the baseline's. 0 is not at all.",
    feature_psi: "Population stability index: how far a feature has moved from the baseline's. 0 is not at all.",
    tpr: "True positive rate: of the rows that have the label, the share that get it.",
    fpr: "False positive rate: of the rows that lack the label, the share that get it.",
    rmse: "Root mean squared error, in the target's unit. Large errors count the most.",
    mae: "The mean size of an error, in the target's unit.",
    mape: "The mean size of an error, as a share of the target.",
    r2: "The share of the target's variation that the model explains: 1 is all, and 0 is no better than the mean.",
    poisson_deviance: "An error for counts and rates. 0 is a perfect fit.",
    gini: "How well the predictions rank the rows, from 0 for chance to 1 for the right order.",
  }),
);

/** Explains the terms of one page, and remembers them for the list at its end. */
export class Glossary {
  readonly #metrics: ReturnType<typeof metricsByName>;
  readonly #used = new Map<string, string>();

  constructor(use: Use) {
    this.#metrics = metricsByName(use);
  }

  /** The terms that the page has explained so far, in alphabetical order. */
  get used(): Term[] {
    return [...this.#used].map(([name, meaning]) => ({ name, meaning })).sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  /** A name of ours, such as a column's. If it is a term, it explains itself on focus or tap. */
  explain(text: string, term = this.find(text)): Content {
    if (!term) return breakable(text);
    this.#used.set(term.name, term.meaning);
    return markup`<span class="term" role="term" tabindex="0" aria-description="${term.meaning}">${breakable(text)}</span>`;
  }

  find(text: string): Term | undefined {
    // A column may be headed `macro F1` or `95% interval`.
    const words = splitMetric(text)
      .name.toLowerCase()
      .replace(/^[\d.]+% /, "");
    const name = OTHER_TERMS.has(words) ? words : words.replaceAll(" ", "_");
    const meaning = this.#meaningOf(name);
    return meaning === undefined ? undefined : { name, meaning };
  }

  #meaningOf(name: string): string | undefined {
    const property = PROPERTY_NAMES.find((known) => known === name);
    if (property) return propertyMeaning(property);
    const known = this.#metrics.get(name);
    if (!known) return OTHER_TERMS.get(name);
    const { metric, isChange } = known;
    if (isChange) return `How much worse ${metric.inWords} is than in the baseline.`;
    return `${metric.meaning} ${metric.better === "higher" ? "Higher" : "Lower"} is better.`;
  }
}
