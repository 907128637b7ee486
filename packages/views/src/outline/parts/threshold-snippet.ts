import { itemAt } from "@decguard/contracts/internal";
import type { ThresholdReport } from "@decguard/judge/internal";
import { POSITIVE } from "@decguard/metrics/internal";
import { note, section, yaml, yamlText } from "../blocks.js";
import type { Block, Section } from "../outline.js";

// Every threshold is written in full here: a rounded one would take other answers than those that were tested.

const ROUTES = "To add to policy.routes";

/** The lines of a contract that do what was certified. There are none after a refusal. */
export function snippetSection(report: ThresholdReport): Section[] {
  const { threshold, recall, source } = report;
  if (!recall) return acceptSection(report);
  if (threshold === null) return [];
  const { type, labels } = source.contract;
  if (type === "noul" && recall.label === itemAt(labels, POSITIVE)) {
    return section(
      "To add to decision",
      yaml(["decision:", `  threshold: ${threshold}`]),
      note("It changes which label is selected, so certify any threshold on confidence again under it."),
      backendNote(report),
    );
  }
  // A route that takes every answer would leave the catch-all unreachable, so it is the catch-all.
  if (threshold === 0) return section(ROUTES, policy([], "human_review"));
  return section(
    ROUTES,
    policy([route(`probability_gte: { ${yamlText(recall.label)}: ${threshold} }`, "human_review")], "accept"),
    note("In a policy that you have, put the first route before all others. Nothing is certified of the rest."),
    backendNote(report),
  );
}

/** A contract applies the lines to its default model, of which a run of another backend says nothing. */
function backendNote({ named_backend: name }: ThresholdReport): Block | undefined {
  if (name === undefined) return undefined;
  return note(
    `This holds for ${name} when it is asked first, so use decguard export --backend ${name}. A fallback gets harder cases: certify that with decguard compare.`,
  );
}

function acceptSection(report: ThresholdReport): Section[] {
  const { threshold, selected_in, per_label, source } = report;
  const byLabel = new Map(Object.entries(per_label ?? {}));
  const routes = per_label
    ? source.contract.labels.flatMap((label) => acceptRoute(byLabel.get(label)?.threshold ?? null, [label]))
    : acceptRoute(threshold, selected_in);
  if (routes.length === 0) return [];
  return section(
    ROUTES,
    policy(routes, "human_review"),
    note(
      "In a policy that you have, put these in place of the routes that accept, and keep your own last route unless it accepts.",
    ),
    backendNote(report),
  );
}

function acceptRoute(threshold: number | null, labels: readonly string[] | null): string[] {
  if (threshold === null) return [];
  const selected = labels ? `, selected_in: ${JSON.stringify(labels)}` : "";
  return [route(`confidence_gte: ${threshold}${selected}`, "accept")];
}

function route(conditions: string, action: string): string {
  return `{ when: { ${conditions} }, action: ${action} }`;
}

function policy(routes: string[], otherwise: string): Block {
  const entries = [...routes, `{ action: ${otherwise} }`].map((entry) => `    - ${entry}`);
  return yaml(["policy:", "  routes:", ...entries]);
}
