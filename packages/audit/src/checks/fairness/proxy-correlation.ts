import { fold } from "@decguard/contracts/internal";
import { holds, MISSING } from "@decguard/metrics/internal";
import { having } from "../../statistics/answers.js";
import { cramersV, etaSquared } from "../../statistics/association.js";
import { type Feature, featuresOf, folded } from "../../statistics/features.js";
import { splitRows } from "../../statistics/groups.js";
import { NO_ATTRIBUTE, type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { counted, fixed, joined, unexamined } from "../wording.js";

const MEASURES = { eta_squared: "η²", cramers_v: "Cramér's V" };

export const proxyCorrelation: StandardCheck<"proxy_correlation"> = {
  category: "fairness",
  blocking: false,
  run(context, { max_association: limit }, { minGroupSize }) {
    const attributes = Object.entries(context.protected);
    if (attributes.length === 0) return NO_ATTRIBUTE;
    const sources = new Map(Object.entries(context.derivedFrom ?? {}));
    const features = featuresOf(context.inputs);
    const candidates = features.filter(({ kind, isId }) => kind !== "text" && !isId);

    return attributes.map(([attribute, values]): Outcome => {
      // Which rows lack a value often shows in other fields, and says nothing about who the people are.
      const groups = splitRows(values).filter(({ name, rows }) => name !== MISSING && rows.length >= minGroupSize);
      if (groups.length < 2) {
        return skipped(`Fewer than two groups of ${attribute} have at least ${counted(minGroupSize, "row")}.`, {
          attribute,
        });
      }
      // The attribute, or the field that it was derived from, is no proxy: it is the thing itself.
      const itself = [attribute, sources.get(attribute) ?? attribute].map(fold);
      const rows = groups.flatMap((group) => group.rows);
      const measured = candidates
        .filter(({ name }) => !itself.includes(fold(name)))
        .flatMap((feature) => association(feature, values, rows, minGroupSize) ?? [])
        .sort((a, b) => b.value - a.value);
      const [strongest] = measured;
      if (!strongest)
        return skipped(`No feature is a number or a category that could predict ${attribute}.`, { attribute });

      const proxies = measured.filter(({ value }) => !holds(value, "<=", limit));
      const show = ({ feature, measure, value }: typeof strongest) =>
        `${feature} (${MEASURES[measure]} ${fixed(value)})`;
      const detail =
        proxies.length > 0
          ? `${attribute} can be predicted from ${joined(proxies.map(show))}, past the limit of ${limit}, so a model can use it without being given it.`
          : `No feature predicts ${attribute} past the limit of ${limit}${unexamined(features)}; the closest of ${measured.length} is ${show(strongest)}.`;
      return {
        verdict: proxies.length > 0 ? "risk" : "ok",
        detail,
        rows: rows.length,
        metadata: { attribute, ...strongest, limit, proxies },
      };
    });
  },
};

function association(feature: Feature, groups: readonly string[], rows: number[], minGroupSize: number) {
  const filled = rows.filter(having(feature.values));
  if (filled.length < 2 * minGroupSize && feature.kind === "number") return null;
  const [measure, value] =
    feature.kind === "number"
      ? (["eta_squared", etaSquared(feature.values, groups, filled)] as const)
      : (["cramers_v", cramersV(folded(feature.values), groups, rows)] as const);
  return value === null ? null : { feature: feature.name, measure, value };
}
