import { holds } from "@decguard/metrics/internal";
import { type Feature, featuresOf, folded } from "../../statistics/features.js";
import { NO_INPUTS, type StandardCheck } from "../standard-check.js";
import { counted, percent } from "../wording.js";

export const splitOverlap: StandardCheck<"split_overlap"> = {
  category: "validation",
  blocking: true,
  run({ inputs = [], reference }, { max_repeated, max_overlap }) {
    const features = withoutIds(featuresOf(inputs));
    if (features.length === 0) return NO_INPUTS;
    const n = inputs.length;
    const keys = keysOf(features, n);
    const share = (count: number, limit: number, what: string) => {
      const held = holds(count / n, "<=", limit);
      const text = `${percent(count / n)} ${what} (${counted(count, "row")}, ${held ? "within" : "past"} the limit of ${percent(limit)})`;
      return { value: count / n, limit, held, text };
    };
    const repeated = share(n - new Set(keys).size, max_repeated, "are repeats");

    const theirs = new Map(featuresOf(reference).map((feature) => [feature.name, feature]));
    const common = withoutIds(featuresOf(inputs).filter(({ name }) => theirs.has(name)));
    const trained = new Set(
      keysOf(
        common.flatMap(({ name }) => theirs.get(name) ?? []),
        reference?.length ?? 0,
      ),
    );
    const seen = () => (common.length === features.length ? keys : keysOf(common, n)).filter((key) => trained.has(key));
    const overlap = common.length > 0 ? share(seen().length, max_overlap, "are also in the reference") : undefined;

    const { value, limit, held } =
      overlap && (!overlap.held || (repeated.held && overlap.value > 0)) ? overlap : repeated;
    const unseen = reference
      ? "the reference has no field in common with them"
      : "there is no reference to look for them in";
    return {
      verdict: !held ? "risk" : reference && !overlap ? "uncertain" : "ok",
      detail: `Of ${counted(n, "input")}, ${repeated.text}${overlap ? ` and ${overlap.text}` : `; ${unseen}`}.`,
      metadata: { value, limit, n, repeated: repeated.value, overlap: overlap?.value ?? null },
    };
  },
};

/** An id would make copies of one row look different. With nothing else, it is all there is to go by. */
function withoutIds(features: Feature[]): Feature[] {
  return features.every(({ isId }) => isId) ? features : features.filter(({ isId }) => !isId);
}

function keysOf(features: Feature[], rows: number): string[] {
  const columns = features.map(({ values }) => folded(values));
  // Folded text has no line breaks, so one can stand between fields.
  return Array.from({ length: rows }, (_, row) => columns.map((column) => column[row]).join("\n"));
}
