import { OWN_CODE, recordedCode } from "@decguard/backends/internal";
import { givesAtLeast, type PolicyTable, valueFor } from "@decguard/contracts/internal";
import {
  type CascadeRow,
  type ComparedRun,
  type CompareReport,
  calibrationLine,
  type ModelRow,
  rowName,
} from "@decguard/judge/internal";
import { whole } from "@decguard/metrics/internal/figures";
import { note, section, yaml, yamlText } from "../blocks.js";
import type { Block, Section } from "../outline.js";
import { worthiestFirst } from "./compare-policies.js";

/** The models that a row asks. */
interface Stages {
  first: ComparedRun;
  second?: ComparedRun;
}

export function pasteSection(report: CompareReport, rows: number): Section[] {
  const certified = worthiestFirst(report);
  const shown = certified.slice(0, rows);
  const runs = new Map(report.runs.map((run) => [run.name, run]));
  const stagesOf = (row: ModelRow | CascadeRow): Stages =>
    "first" in row
      ? { first: valueFor(runs, row.first), second: valueFor(runs, row.second) }
      : { first: valueFor(runs, row.name) };
  return section(
    "Policies to paste, one of them",
    shown.flatMap((row) => {
      if (!row.policy) return [];
      const stages = stagesOf(row);
      return [note(heading(rowName(row), stages)), yamlOf(row.policy, stages)];
    }),
    certified.length > shown.length &&
      note(`The JSON has ${whole(certified.length - shown.length)} more, in each row's policy.`),
    shown.length > 0 &&
      note("A calibration moves every confidence. After adding or changing one, compare again with --contract."),
  );
}

/** The models that the contract has yet to get a name for. The first needs none while it can go by "default". */
function undeclared({ first, second }: Stages): ComparedRun[] {
  const named = second?.name === "default" ? [first, second] : [second];
  return named.flatMap((run) => (run && !run.declared ? run : []));
}

const isCode = ({ source }: ComparedRun) => recordedCode(source.backend) !== undefined;

/** Says what else it takes for the policy to do what was certified. */
function heading(row: string, stages: Stages): string {
  const { first, second } = stages;
  const { threshold } = first.source.contract;
  const toDeclare = undeclared(stages);
  const goesByName = first.declared || toDeclare.includes(first);
  const steps = [
    !goesByName && `${first.name} as the default model`,
    goesByName && first.name !== "default" && `decguard export --backend ${first.name}`,
    ...toDeclare.flatMap((run) => [
      !isCode(run) && `${run.name} declared under backends`,
      run.source.contract.calibration && `calibration.${run.name} set as the comment says`,
    ]),
    threshold !== undefined && `decision.threshold at ${threshold}`,
    [first, second].some((run) => run && !givesAtLeast(run.source.backend, "distribution")) &&
      "your application applying the routes to an answer without probabilities",
  ].filter(Boolean);
  return steps.length > 0 ? `${row}, with ${steps.join(" and ")}:` : `${row}:`;
}

function yamlOf({ routes, after_fallback }: PolicyTable, stages: Stages): Block {
  const { first, second } = stages;
  const code = undeclared(stages).filter(isCode);
  return yaml([
    ...(code.length > 0 ? ["backends:"] : []),
    ...code.map(({ name }) => `  ${yamlText(name)}: { provider: ${OWN_CODE} }`),
    "policy:",
    ...tableLines("routes", routes, first),
    ...(after_fallback && second ? tableLines("after_fallback", after_fallback, second) : []),
  ]);
}

/**
 * Every threshold is written in full: a rounded one would take other answers than those that were tested. The comment
 * goes into the contract with it, where it tells whoever changes the calibration that the threshold depends on it.
 */
function tableLines(key: string, routes: PolicyTable["routes"], { name, source }: ComparedRun): string[] {
  const { calibration } = source.contract;
  const scale = calibration ? `calibrated with ${calibrationLine(calibration)}` : "not calibrated";
  const entries = routes.map(({ when, action, backend }) => {
    const fields = [
      when && `when: { confidence_gte: ${when.confidence_gte} }`,
      `action: ${action}`,
      backend && `backend: ${yamlText(backend)}`,
    ];
    return `    - { ${fields.filter(Boolean).join(", ")} }`;
  });
  return [`  ${key}: # certified for ${name}, ${scale}`, ...entries];
}
