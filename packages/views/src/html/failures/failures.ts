import type { DecisionResult } from "@decguard/backends";
import { probabilitiesOf } from "@decguard/backends/internal";
import type { Input } from "@decguard/contracts";
import type { BothAnswered, Pair } from "@decguard/fuzz/internal";
import { counted, figure } from "@decguard/metrics/internal/figures";
import type { ViewOptions } from "../../outline/outline.js";
import { answerChange, type Example, veilFor } from "../../outline/parts/example.js";
import type { Failure } from "../page.js";
import { changeOf } from "./change.js";

export const MOST_FAILURES = 60;
const LABELS_SHOWN = 5;

interface Failing extends Example, BothAnswered, Pick<Pair, "violations"> {}

interface Origin {
  id: string;
  /** The case's input, before any change or shrinking. */
  input: Input;
  labels: readonly string[];
  size: keyof typeof SIZES;
}

const SIZES = {
  minimal: "shrunk to a minimal example",
  smaller: "shrunk until the budget ran out; see fuzz.max_minimize_calls",
  shrunk: "the shrunk example",
  full: "the full example",
};

export function failureOf(example: Failing, { id, input, labels, size }: Origin, options: ViewOptions): Failure {
  const { original_result, result, violations } = example;
  const veil = veilFor(input, options);
  const p = (side: DecisionResult | undefined, label: string) => (side && probabilitiesOf(side)[label]) ?? 0;
  const distributions = (result ? labels : [])
    .map((label) => ({ label, before: p(original_result, label), after: p(result, label) }))
    .sort((a, b) => Math.max(b.before, b.after) - Math.max(a.before, a.after));
  const chosen = ({ label }: { label: string }) => label === original_result?.selected || label === result?.selected;
  const shown = distributions.filter((row, rank) => rank < LABELS_SHOWN || chosen(row));
  const listed = (all: readonly string[]) => all.map(options.mask).join(", ");
  const relabelled = example.labels.some((label, position) => label !== labels[position]);
  const remarks = [
    ...violations.map(({ limit, value, threshold }) => `breaks ${limit} ${threshold}, with ${figure(value)}`),
    SIZES[size],
    shown.length < distributions.length && `${counted(labels.length - shown.length, "less likely label")} not shown`,
    veil && "the case holds personal data, so words that are not in its masked input are hidden",
  ];
  const text = (side: Input) => (veil ?? String)(options.show(side, Infinity));
  return {
    kind: "failure",
    id,
    summary: answerChange(example),
    input: changeOf(text(example.original_input), text(example.input)),
    labels: relabelled ? changeOf(listed(labels), listed(example.labels)) : null,
    distributions: shown.sort((a, b) => b.before - a.before),
    remark: remarks.filter(Boolean).join(" · "),
    command: null,
  };
}
