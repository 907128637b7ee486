import { itemAt } from "@decguard/contracts/internal";
import {
  ACTION_OUTCOMES,
  binomialTail,
  CALIBRATION,
  CATALOGUE,
  CONFIDENCE,
  CORRECT,
  holds,
  metricBasis,
  metricValue,
  pairsOf,
  type Scorecard,
  sumOf,
} from "@decguard/metrics/internal";

/** Shares of labelled records that differ by less than this factor pass for equal, at any volume. */
const LEAST_FACTOR = 1.5;
/** At most this share of fair samples is taken for unfair by action, and as many by confidence. */
const RISK = 0.005;

/** Some records, and what is known of their outcomes. */
export interface Stratum {
  name: string;
  records: number;
  labelled: number;
  right: number;
}

/** How a log's outcomes favour some of its records. Neither list has an empty stratum. */
export interface Unfairness {
  /** Every action, whether or not the shares differ by it. Empty if the tallies do not tell. */
  byAction: Stratum[];
  /** The two ranges of confidence that differ most surely. Empty unless only confidence shows a difference. */
  byConfidence: Stratum[];
}

type Pair = [Stratum, Stratum];

/** Undefined if the records with an outcome may well be a fair sample of all. Segments share the risk `among` them. */
export function unfairnessOf(card: Scorecard, among = 1): Unfairness | undefined {
  const labelled = card.tally(CORRECT).n;
  if (labelled === 0 || labelled === card.rows) return undefined;
  const byAction = actionStrata(card);
  if (surestDifference([...pairsOf(byAction)], RISK / among)) return { byAction, byConfidence: [] };
  const byConfidence = surestDifference(confidencePairs(card), RISK / among);
  return byConfidence && { byAction, byConfidence };
}

function actionStrata(card: Scorecard): Stratum[] {
  const outcomes = card.find(ACTION_OUTCOMES)?.byAction;
  if (!outcomes) return [];
  const withAction = metricBasis(CATALOGUE.abstain_rate, card).n;
  if (withAction === 0) return [];
  const countOf = (rate: number | null) => Math.round((rate ?? 0) * withAction);
  const accept = countOf(metricValue(CATALOGUE.accept_rate, card));
  const abstain = countOf(metricValue(CATALOGUE.abstain_rate, card));
  const review = countOf(metricValue(CATALOGUE.human_review_rate, card));
  const stratum = (name: keyof typeof outcomes, records: number): Stratum => ({
    name,
    records,
    labelled: outcomes[name].n,
    right: outcomes[name].events,
  });
  const strata = [
    stratum("accept", accept),
    stratum("abstain", abstain),
    stratum("fallback", withAction - accept - abstain - review),
    stratum("human_review", review),
  ];
  const routed = joined("any action", strata);
  const all = card.tally(CORRECT);
  strata.push({
    name: "no action",
    records: card.rows - routed.records,
    labelled: all.n - routed.labelled,
    right: all.events - routed.right,
  });
  return strata.filter(({ records }) => records > 0);
}

/** Each bin against each other, and the two sides of each edge, which show a gentle slope that no two bins do. */
function confidencePairs(card: Scorecard): Pair[] {
  const records = card.tally(CONFIDENCE).bins;
  const short = (edge: number) => Number(edge.toFixed(3));
  const bins = card
    .tally(CALIBRATION)
    .reliability()
    .map(({ lower, upper, count, accuracy }, bin) => ({
      name: `confidence ${short(lower)} to ${short(upper)}`,
      edge: short(lower),
      records: itemAt(records, bin),
      labelled: count,
      right: Math.round(count * (accuracy ?? 0)),
    }))
    .filter((bin) => bin.records > 0);
  const sides = bins.slice(1).map(({ edge }, below): Pair => {
    const lower = joined(`confidence up to ${edge}`, bins.slice(0, below + 1));
    return [lower, joined(`confidence above ${edge}`, bins.slice(below + 1))];
  });
  return [...sides, ...pairsOf(bins)];
}

function joined(name: string, strata: readonly Stratum[]): Stratum {
  return {
    name,
    records: sumOf(strata.map(({ records }) => records)),
    labelled: sumOf(strata.map(({ labelled }) => labelled)),
    right: sumOf(strata.map(({ right }) => right)),
  };
}

const shareLabelled = ({ labelled, records }: Stratum) => labelled / records;

/** Of the pairs whose shares differ by the factor and beyond chance, the one that chance explains least. */
function surestDifference(pairs: readonly Pair[], risk: number): Pair | undefined {
  let surest: Pair | undefined;
  // Each pair is tested in both directions, and each direction in two ways.
  let bar = risk / (4 * pairs.length);
  for (const pair of pairs) {
    const [first, second] = pair;
    const [more, less] = shareLabelled(first) > shareLabelled(second) ? pair : [second, first];
    if (!holds(shareLabelled(more), ">=", LEAST_FACTOR * shareLabelled(less))) continue;
    const chance = chanceOfGap(more, less);
    if (chance >= bar) continue;
    bar = chance;
    surest = pair;
  }
  return surest;
}

/**
 * How often labels that fall on records at random would favour `more` so much. Where most records have one, it is the
 * unlabelled that tell.
 */
function chanceOfGap(more: Stratum, less: Stratum): number {
  const records = more.records + less.records;
  const labelled = more.labelled + less.labelled;
  return Math.min(
    binomialTail(more.labelled, labelled, more.records / records),
    binomialTail(less.records - less.labelled, records - labelled, less.records / records),
  );
}
