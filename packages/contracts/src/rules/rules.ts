import { gatesIn } from "@decguard/metrics/internal";
import { checkRoutes, isObject, quote } from "@decguard/policy/internal";
import { backendsOf, decisionOf } from "../decision/decision.js";
import { MOST_SHOWN } from "../loading/source.js";
import { below, type Issue, type Path } from "../messages/issues.js";
import { listOf, notALabel } from "../messages/suggest.js";
import type { ParsedContract } from "../schema/contract.js";
import { LABELS_KEY } from "../schema/decision.js";
import { PROPERTY_NAMES } from "../schema/properties.js";
import { gatesBeyond } from "./answer-needs.js";
import { calibrationsFit } from "./calibration-rules.js";
import { gateMaps, gatesCanBeComputed, type Subject } from "./gate-rules.js";

export const ONLY_FOR_NOUL =
  "is for noul decisions only; to act on a confidence, use policy.routes or evaluation.confidence_threshold";

type Rule = (subject: Subject) => Iterable<Issue>;

/** What the schema cannot see, because it takes two sections to tell. */
export function checkRules(contract: ParsedContract, refused: Subject["refused"]): Issue[] {
  const subject = { contract, decision: decisionOf(contract), refused };
  const rules: Rule[] = [
    labelsFitType,
    labelsExist,
    gatesCanBeComputed,
    logGivesEnough,
    propertiesFit,
    backendsAndRoutes,
    routesAfterFallback,
    calibrationsFit,
    auditCutsProbability,
  ];
  const issues: Issue[] = [];
  for (const rule of rules) {
    // Each suggestion costs a search of the labels, so none is made that would not be shown.
    for (const issue of rule(subject)) if (issues.push(issue) > MOST_SHOWN) return issues;
  }
  return issues;
}

function* labelsFitType({ contract, decision, refused }: Subject): Iterable<Issue> {
  const own = LABELS_KEY[decision.type];
  const wrong = Object.values(LABELS_KEY).filter((key) => key !== own && contract.decision[key]);
  for (const key of wrong) yield { path: ["decision", key], message: `a ${decision.type} decision takes ${own}` };
  if (contract.decision.threshold !== undefined && decision.type !== "noul") {
    yield { path: ["decision", "threshold"], message: ONLY_FOR_NOUL };
  }
  if (decision.labels.length === 0 && wrong.length === 0 && !refused("decision", own)) {
    yield { path: ["decision", own], message: `is required for a ${decision.type} decision` };
  }
}

function* labelsExist({ contract, decision, refused }: Subject): Iterable<Issue> {
  if (decision.labels.length === 0 || refused("decision", LABELS_KEY[decision.type])) return;
  const known = new Set(decision.labels);
  for (const [path, label] of mentionedLabels(contract)) {
    if (!known.has(label)) yield { path, message: notALabel(label, decision.labels) };
  }
}

function* mentionedLabels(contract: ParsedContract): Iterable<[Path, string]> {
  const { decision, properties, audit } = contract;
  const maps: [Path, unknown][] = [
    [["decision", "descriptions"], decision.descriptions],
    [["properties", "label_format", "aliases"], properties.label_format?.aliases],
  ];
  for (const { path, limits, uses } of gateMaps(contract)) {
    for (const { gate } of uses.flatMap(gatesIn)) maps.push([[...path, gate], limits[gate]]);
  }
  for (const [path, map] of maps) {
    for (const label of isObject(map) ? Object.keys(map) : []) yield [[...path, label], label];
  }
  if (properties.monotonic?.label) yield [["properties", "monotonic", "label"], properties.monotonic.label];
  if (audit?.positive) yield [["audit", "positive"], audit.positive];
  for (const [index, label] of audit?.favourable?.entries() ?? []) yield [["audit", "favourable", index], label];
}

/** A backend's gates are held to its `answers` when it is chosen, as a contract may declare backends of any form. */
function* logGivesEnough({ contract }: Subject): Iterable<Issue> {
  yield* gatesBeyond(contract, "check", contract.production, "the log");
  yield* gatesBeyond(contract, "drift", contract.production, "the log");
}

function* propertiesFit({ contract: { properties }, decision: { type }, refused }: Subject): Iterable<Issue> {
  const { monotonic, counterfactual } = properties;
  const swaps = Object.keys(counterfactual?.fields ?? {}).length + (counterfactual?.terms?.length ?? 0);
  const misfits = new Map([
    ["option_order", type === "score" && "does not fit a score decision, whose levels have an order"],
    ["inversion", type !== "noul" && "is for noul decisions only"],
    ["monotonic", type !== "score" && !monotonic?.label && `needs a label to watch in a ${type} decision`],
    ["counterfactual", swaps === 0 && "needs fields or terms"],
  ]);
  for (const name of PROPERTY_NAMES) {
    const settings = properties[name];
    if (!settings?.enabled || refused("properties", name)) continue;
    const path = ["properties", name];
    const misfit = misfits.get(name);
    if (misfit) yield { path, message: misfit };
    const limited = Object.keys(settings).some((key) => key.startsWith("max_") && key !== "max_violation_rate");
    if (!limited) yield { path, message: "needs a limit, such as max_flip_rate or max_tv_distance" };
  }
}

function* backendsAndRoutes({ contract, decision, refused }: Subject): Iterable<Issue> {
  if (Object.hasOwn(contract.backends, "default")) {
    yield { path: ["backends", "default"], message: 'the name "default" is reserved; declare it as backend' };
  }
  const routes = contract.policy?.routes;
  if (!routes || decision.labels.length === 0) return;
  if (!refused("policy"))
    yield* below(["policy", "routes"], checkRoutes(routes, decision.labels, contract.decision.threshold));
  const declared = backendsOf(contract);
  for (const [index, { backend }] of routes.entries()) {
    if (!backend || declared.has(backend) || refused("backends", backend) || refused("backend")) continue;
    const message = `${quote(backend)} is not declared; the contract has ${listOf([...declared.keys()]) || "no backend"}`;
    yield { path: ["policy", "routes", index, "backend"], message };
  }
}

function* routesAfterFallback({ contract, decision, refused }: Subject): Iterable<Issue> {
  const { policy } = contract;
  if (!policy?.after_fallback || decision.labels.length === 0 || refused("policy")) return;
  const path = ["policy", "after_fallback"];
  yield* below(path, checkRoutes(policy.after_fallback, decision.labels, contract.decision.threshold, true));
  if (!policy.routes.some(({ action }) => action === "fallback")) {
    yield { path, message: "would never be used: no route in policy.routes has the action fallback" };
  }
}

/** Only a table can hold scores that are no probabilities. */
function* auditCutsProbability({ contract: { audit } }: Subject): Iterable<Issue> {
  if (audit?.threshold === undefined || audit.prediction !== undefined) return;
  if (audit.threshold >= 0 && audit.threshold <= 1) return;
  yield { path: ["audit", "threshold"], message: "must be from 0 to 1, unless audit.prediction names a table's score" };
}
