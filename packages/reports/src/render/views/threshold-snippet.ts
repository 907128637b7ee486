import { itemAt } from "@decguard/contracts/internal";
import { POSITIVE } from "@decguard/metrics/internal";
import type { ThresholdReport } from "../../documents/threshold.js";
import { note, section } from "../blocks.js";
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
    );
  }
  // A route that takes every answer would leave the catch-all unreachable, so it is the catch-all.
  if (threshold === 0) return section(ROUTES, policy([], "human_review"));
  return section(
    ROUTES,
    policy([route(`probability_gte: { ${yamlText(recall.label)}: ${threshold} }`, "human_review")], "accept"),
    note("In a policy that you have, put the first route before all others. Nothing is certified of the rest."),
  );
}

function acceptSection({ threshold, selected_in, per_label, source }: ThresholdReport): Section[] {
  const byLabel = new Map(Object.entries(per_label ?? {}));
  const routes = per_label
    ? source.contract.labels.flatMap((label) => acceptRoute(byLabel.get(label)?.threshold ?? null, [label]))
    : acceptRoute(threshold, selected_in);
  if (routes.length === 0) return [];
  return section(
    ROUTES,
    policy(routes, "human_review"),
    note("In a policy that you have, put these in place of the routes that accept, and keep your own last route."),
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

export function yaml(lines: string[]): Block {
  return { kind: "code", language: "yaml", text: lines.join("\n") };
}

/** Quoted, unless every reader of YAML takes it for this text. */
export function yamlText(label: string): string {
  const isPlain = /^[a-z][\w-]*$/i.test(label) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(label);
  return isPlain ? label : JSON.stringify(label);
}
