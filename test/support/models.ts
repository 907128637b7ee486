import { CallableBackend, renderPieces, runTest } from "@decguard/sdk";

export const TEAMS = ["billing", "shipping", "technical"];

/** A contract object for a three-way choice, with `sections` added or replaced. */
export const contract = (sections = {}) => ({
  schema_version: "0.1",
  decision: { name: "team", type: "choice", options: TEAMS },
  ...sections,
});

/** `p` on one of `labels`, and the rest shared evenly. */
export const leaning = (label, p = 0.9, labels = TEAMS) =>
  Object.fromEntries(labels.map((other) => [other, other === label ? p : (1 - p) / (labels.length - 1)]));

/**
 * Cases that carry the model's answer: a row is `[expected, selected, confidence, metadata]`, and a `selected` of null
 * makes the call fail. Returns the `dataset` and `backend` options of `runTest`.
 */
export function scripted(rows, labels = TEAMS) {
  const dataset = rows.map(([expected, , , metadata], n) => ({ id: `c${n}`, input: `text ${n}`, expected, metadata }));
  const backend = new CallableBackend(
    ({ caseId }) => {
      const [, selected, confidence] = rows[Number(caseId.slice(1))];
      if (selected === null) throw new Error("no answer");
      return leaning(selected, confidence, labels);
    },
    { model: "scripted" },
  );
  return { dataset, backend };
}

export const times = (count, row) => Array.from({ length: count }, () => row);

export const runRows = (rows, sections = {}, options = {}) =>
  runTest(contract(sections), { ...scripted(rows), ...options });

/** A keyword model that reads lower case only, so `letter_case` finds a defect in it. */
export function keywords({ input, decision }) {
  const text = typeof input === "string" ? input : JSON.stringify(input);
  const position = text.includes("charge") ? 0 : text.includes("parcel") ? 1 : 2;
  return leaning(decision.labels[decision.positions.indexOf(position)], 0.9, decision.labels);
}

export const TICKETS = Array.from({ length: 24 }, (_, n) => ({
  id: `t${n}`,
  input: `Hello there. My ${["charge", "parcel", "screen"][n % 3]} number ${n} looks wrong to me.`,
  expected: TEAMS[n % 3],
  metadata: { locale: n % 2 ? "en" : "it" },
}));

export const checkOf = (document, gate) => document.checks.find((check) => check.gate === gate);

export const view = async (document, format = "text", options = {}) =>
  [...(await renderPieces(document, format, options))].join("");
