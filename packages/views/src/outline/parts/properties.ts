import { failingPairs, type Pair, type PropertySummary } from "@decguard/fuzz/internal";
import { type Check, isOfProperty, type TestReport, worstStatus } from "@decguard/judge/internal";
import { counted, figure, signed, whole } from "@decguard/metrics/internal/figures";
import { note, section, tableSection } from "../blocks.js";
import type { Block, ViewOptions } from "../outline.js";
import { replayCommand } from "./commands.js";
import { answerChange, exampleLines, fullExamples, shrunkOf } from "./example.js";

export function noiseFact({ properties }: TestReport): string[] {
  const noise = properties?.noise ?? properties?.noise_partial;
  if (!noise || noise.differed === 0) return [];
  const howFar = properties?.noise ? `, by up to ${figure(properties.noise.max_tv_distance)}` : "";
  return [
    `the model is not deterministic: ${noise.differed} of ${counted(noise.repeated, "repeated request")} moved` +
      `${howFar}; set fuzz.confirm_repeats: 5 to tell noise from defects`,
  ];
}

const MOST_POSITIONS = 8;

export function propertiesSection({ properties, checks }: TestReport) {
  const summaries = properties?.summaries ?? [];
  const failing = ({ property }: PropertySummary) =>
    properties?.pairs.filter((pair) => pair.failed && pair.property === property).length ?? 0;
  return tableSection(
    "Properties",
    {
      head: ["property", "pairs", "flips", "failing", "largest move", ""],
      items: summaries,
      row: (summary) => [
        summary.property,
        whole(summary.evaluated),
        whole(summary.flips),
        whole(failing(summary)),
        figure(summary.max_tv_distance),
        remarks(summary, checks),
      ],
    },
    summaries.flatMap(positionNote),
  );
}

function positionNote({ position_gain: gains }: PropertySummary): Block[] {
  if (!gains) return [];
  const shown = gains.slice(0, MOST_POSITIONS).map(signed).join(" ");
  return [note(`probability gained by position: ${shown}${gains.length > MOST_POSITIONS ? " …" : ""}`)];
}

export function pairErrorsSection({ properties }: TestReport, { rows, show }: ViewOptions) {
  const pairs = properties?.pairs ?? [];
  const errors = pairs.flatMap(({ id, error }) => (error && error.kind !== "original_error" ? { id, ...error } : []));
  return tableSection(`${counted(errors.length, "pair")} without an answer`, {
    head: ["pair", "error", ""],
    items: errors,
    row: ({ id, kind, message }) => [id, kind, show(message, 240)],
    most: rows,
  });
}

/** A property can break with no failing pair, as when a pair has no answer, so its row says when it did. */
function remarks({ property, skipped, errored, flaky }: PropertySummary, checks: readonly Check[]): string {
  const status = worstStatus(checks.filter((check) => isOfProperty(check, property)));
  const counts = Object.entries({ skipped, errored, flaky }).flatMap(([name, count]) =>
    count > 0 ? `${whole(count)} ${name}` : [],
  );
  return [...(status === "pass" ? [] : [status.toUpperCase()]), ...counts].join(", ");
}

/** The properties take turns, so that each is shown. Within one, shrunk failures come first, the shortest in front. */
export function showcase(failing: readonly Pair[], most: number): Pair[] {
  const size = (pair: Pair) => {
    const reduced = shrunkOf(pair);
    return reduced ? JSON.stringify(reduced.input).length : Number.MAX_VALUE;
  };
  const turns = new Map<string, number>();
  const minima = new Set<string>();
  const ranked = failing
    .toSorted((a, b) => size(a) - size(b))
    .flatMap((pair) => {
      // Several cases often shrink to the same word.
      const reduced = shrunkOf(pair);
      const minimum = reduced ? JSON.stringify([pair.property, reduced.input, reduced.labels]) : pair.id;
      if (minima.has(minimum)) return [];
      minima.add(minimum);
      const turn = (turns.get(pair.property) ?? 0) + 1;
      turns.set(pair.property, turn);
      return { pair, turn };
    });
  return ranked
    .sort((a, b) => a.turn - b.turn)
    .slice(0, Math.max(most, turns.size))
    .map(({ pair }) => pair);
}

export function failuresSection(report: TestReport, options: ViewOptions) {
  const { contract, properties } = report;
  if (!properties) return [];
  const failing = failingPairs(properties);
  const fullOf = fullExamples(report);
  const shown = showcase(failing, options.examples ?? options.rows);
  const entries = shown.map((pair): Block => {
    const full = fullOf(pair);
    const reduced = shrunkOf(pair);
    const example = reduced ?? full;
    const lines = exampleLines(
      reduced ? (reduced.exhausted ? "smaller" : "minimal") : "change",
      example,
      { input: full.original_input, labels: contract.labels },
      options,
    );
    const broken = example.violations.map(
      ({ limit, value, threshold }) => `${limit} ${threshold}, with ${figure(value)}`,
    );
    if (broken.length > 0) lines.push(["breaks", broken.join("; ")]);
    if (reduced?.exhausted)
      lines.push(["note", "the budget ran out before shrinking was done; see fuzz.max_minimize_calls"]);
    const command = replayCommand(report, pair.id, options);
    if (command) lines.push(["replay", command]);
    return { kind: "entry", heading: `${pair.id}   ${answerChange(example)}`, lines };
  });
  const rest = failing.length - shown.length;
  const keep = options.path ? "" : "; -o report.json keeps them for decguard replay";
  return section("Smallest failures", entries, rest > 0 && note(`and ${counted(rest, "more failing pair")}${keep}`));
}
