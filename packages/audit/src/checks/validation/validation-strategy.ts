import { isObject } from "@decguard/contracts/internal";
import { fieldOf, highRiskUse, isFilled, words } from "../card-fields.js";
import { type StandardCheck, skipped } from "../standard-check.js";
import { named } from "../wording.js";

/** Ways of testing on later data than the model was trained on. */
const OUT_OF_TIME =
  /\b(?:out of time|oot|temporal|chronological|time (?:series|based|ordered|split)|walk forward|forward chaining|back ?test(?:s|ed|ing)?|(?:rolling|expanding|sliding) (?:window|origin)|prospective)\b/;

/** Ways of testing on other data than the model was trained on. */
const OUT_OF_SAMPLE =
  /\b(?:(?:hold|held) ?out|(?:k|\d+|five|ten) ?fold|cross ?validat\w+|cv|leave \w+(?: \w+)? out|bootstrap\w*|out of (?:sample|bag|fold)|(?:test|random|stratified|shuffle|group|grouped) split|external validation)\b/;

/** A clause in which the way that it names was not taken, or not yet. */
const NOT_DONE =
  /\b(?:pending|planned|todo|tbd|will|not (?:yet|done|run|performed|used|possible))\b|\b(?:false|no|none)$/;

/** From such a word on, a clause says what was not done. */
const DENIAL = /\b(?:no|not|non|never|without|instead of|rather than)\b.*$/;

export const validationStrategy: StandardCheck<"validation_strategy"> = {
  category: "validation",
  blocking: false,
  run({ modelCard: card }, _, { highRiskUses }) {
    if (!card) return skipped("There is no model card (set model_card).");
    const stated = fieldOf(card, "validation_strategy");
    if (!isFilled(stated)) return skipped("The model card has no validation_strategy.");
    const done = clausesOf(stated).map(whatWasDone);
    const isOutOfTime = done.some((clause) => OUT_OF_TIME.test(clause));
    const isKnown = isOutOfTime || done.some((clause) => OUT_OF_SAMPLE.test(clause));
    const highRisk = highRiskUse(card, highRiskUses);
    const metadata = { known: isKnown, out_of_time: isOutOfTime, high_risk: highRisk !== undefined };
    const found = (verdict: "ok" | "risk", what: string) => ({
      verdict,
      detail: `The model card's validation_strategy ${what}.`,
      metadata: { value: Number(verdict === "risk"), limit: 0, ...metadata },
    });
    if (!isKnown) return found("risk", "names no known way of validating, such as holdout, k-fold or out-of-time");
    if (highRisk !== undefined && !isOutOfTime) {
      return found("risk", `is not out of time, which the high-risk use ${named(highRisk)} calls for`);
    }
    return found("ok", isOutOfTime ? "is out of time" : "is a known way of validating");
  },
};

/** A field may be a sentence, a list, or a map such as `{ out_of_time: true }`. */
function clausesOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(clausesOf);
  if (!isObject(value)) return words(String(value)).split(/[,;.()\n]| but | and /);
  return Object.entries(value).flatMap(([key, member]) =>
    typeof member === "object" ? [words(key), ...clausesOf(member)] : clausesOf(`${key} ${member}`),
  );
}

/** Of "k-fold rather than out of time" this leaves "k-fold", and of "out of time is planned" nothing. */
function whatWasDone(clause: string): string {
  const text = clause.replace(/[^a-z0-9]+/g, " ").trim();
  return NOT_DONE.test(text) ? "" : text.replace(DENIAL, "");
}
