import { fold, itemAt } from "@decguard/contracts/internal";
import { holds, MISSING } from "@decguard/metrics/internal";
import { counted, figure } from "@decguard/metrics/internal/figures";
import { AmountColumn, LabelColumn } from "../../features/association.js";
import { type Feature, featuresOf } from "../../features/features.js";
import { binsOf, type Levels, levelsBy, levelsOf, mayBeCode } from "../../features/levels.js";
import { splitRows } from "../../statistics/groups.js";
import { NO_ATTRIBUTE, type Outcome, type StandardCheck, skipped } from "../standard-check.js";
import { verdictOf } from "../verdicts.js";
import { unexamined } from "../wording.js";

const MEASURES = { eta_squared: "η²", cramers_v: "Cramér's V" };
/** Numbers that hardly recur are cut into bins of this many rows, or into `MOST_BINS`. */
const ROWS_IN_A_BIN = 20;
const MOST_BINS = 200;

interface Association {
  feature: string;
  measure: keyof typeof MEASURES;
  value: number;
  isBeyondChance: boolean;
}

/** A feature, with the levels in which its values may go with an attribute. */
interface Candidate {
  feature: Feature;
  levels: Levels;
  /** Undefined when only the levels count. */
  amounts: readonly number[] | undefined;
}

export const proxyCorrelation: StandardCheck<"proxy_correlation"> = {
  category: "fairness",
  blocking: false,
  run(context, { max_association: limit }, { minGroupSize }) {
    const attributes = Object.entries(context.protected);
    if (attributes.length === 0) return NO_ATTRIBUTE;
    const sources = new Map(Object.entries(context.derivedFrom ?? {}));
    const features = featuresOf(context.inputs, context.categorical);
    const candidates = features.map(candidateOf);

    return attributes.flatMap(([attribute, values]): Outcome | Outcome[] => {
      // Which rows lack a value often shows in other fields, and says nothing about who the people are.
      const groups = splitRows(values).filter(({ name, rows }) => name !== MISSING && rows.length >= minGroupSize);
      if (groups.length < 2) {
        return skipped(`Fewer than two groups of ${attribute} have at least ${counted(minGroupSize, "row")}.`, {
          attribute,
        });
      }
      const groupOf = values.map((): string | null => null);
      for (const { name, rows } of groups) for (const row of rows) groupOf[row] = name;
      const against = { groupOf, column: new LabelColumn(groupOf), minGroupSize, limit };
      // The attribute, or the field that it was derived from, is no proxy: it is the thing itself.
      const itself = [attribute, sources.get(attribute) ?? attribute].map(fold);
      const measured = candidates
        .filter(({ feature }) => !itself.includes(fold(feature.name)))
        .flatMap((candidate) => association(candidate, against) ?? [])
        .sort((a, b) => b.value - a.value);
      const [strongest] = measured;
      if (!strongest)
        return skipped(`No feature is a number or a category that could predict ${attribute}.`, { attribute });

      const suspects = measured.filter(({ value }) => !holds(value, "<=", limit));
      const stored = ({ feature, measure, value }: Association) => ({ feature, measure, value });
      const proxies = suspects.map(stored);
      const rows = groups.reduce((sum, group) => sum + group.rows.length, 0);
      const about = (found: Association) => ({ rows, metadata: { attribute, ...stored(found), limit, proxies } });
      const show = ({ feature, measure, value }: Association) => `${feature} (${MEASURES[measure]} ${figure(value)})`;
      if (suspects.length === 0) {
        const detail = `No feature predicts ${attribute} past the limit of ${limit}${unexamined(features)}; the closest of ${measured.length} is ${show(strongest)}.`;
        return { verdict: "ok", detail, ...about(strongest) };
      }
      return suspects.map((found) => {
        const conclusion = found.isBeyondChance
          ? "so a model can use it without being given it"
          : "but on so few rows that may be chance";
        const detail = `${attribute} can be predicted from ${show(found)}, past the limit of ${limit}, ${conclusion}.`;
        return { verdict: verdictOf(true, found.isBeyondChance), detail, ...about(found) };
      });
    });
  },
};

/** Of free text and ids, only whether a row has one counts. A date is never just an id. */
function candidateOf(feature: Feature): Candidate {
  const { kind, rows, amounts, isId } = feature;
  if (kind === "category" && !isId) return { feature, levels: levelsOf(feature), amounts: undefined };
  if (!amounts || (isId && kind === "number")) return { feature, levels: [rows], amounts: undefined };
  const bins = Math.max(1, Math.min(MOST_BINS, Math.floor(rows.length / ROWS_IN_A_BIN)));
  return { feature, levels: levelsBy(mayBeCode(amounts) ? amounts : binsOf(amounts, bins), rows), amounts };
}

interface Against {
  /** Null for a row that is in no group that is compared. */
  groupOf: readonly (string | null)[];
  column: LabelColumn;
  minGroupSize: number;
  limit: number;
}

function association({ feature, levels, amounts }: Candidate, against: Against): Association | null {
  const found = against.column.cramersV(levels);
  const byLevel: Association | null = found && { feature: feature.name, measure: "cramers_v", ...found };
  if (!amounts) return byLevel;
  const trend = trendOf(feature, amounts, against);
  // V² is on the scale of η². Only what the trend leaves of it marks a code, so a mild trend stays within the limit.
  const beyondTrend = Math.sqrt(Math.max(0, (byLevel?.value ?? 0) ** 2 - (trend ?? 0)));
  if (byLevel?.isBeyondChance && !holds(beyondTrend, "<=", against.limit)) return byLevel;
  return trend === null ? null : { feature: feature.name, measure: "eta_squared", value: trend, isBeyondChance: true };
}

function trendOf({ rows }: Feature, amounts: readonly number[], { groupOf, minGroupSize }: Against): number | null {
  const groups = rows.map((row) => itemAt(groupOf, row));
  if (groups.filter((group) => group !== null).length < 2 * minGroupSize) return null;
  const compared = amounts.map((amount, index) => (groups[index] === null ? null : amount));
  return new AmountColumn(compared).etaSquared(levelsBy(groups));
}
