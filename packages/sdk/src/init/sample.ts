import type { Draft } from "./contract-text.js";

/** Model-written. */
export const SAMPLE_CASES = [
  { id: "t1", input: "I was charged twice this month", expected: "billing" },
  { id: "t2", input: "Why was I charged after cancelling?", expected: "billing" },
  { id: "t3", input: "My parcel has not arrived", expected: "shipping" },
  { id: "t4", input: "The parcel went to my old address", expected: "shipping" },
  { id: "t5", input: "The app closes when I log in", expected: "technical" },
  { id: "t6", input: "Password reset links do not open", expected: "technical" },
];

export const SAMPLE_DRAFT = {
  name: "ticket_team",
  type: "choice",
  description: "Which team should take this ticket?",
  labels: ["billing", "shipping", "technical"],
  dataset: { path: "cases.jsonl" },
} satisfies Partial<Draft>;

/** Makes `mock` a keyword model that gets the sample right. */
export const SAMPLE_MOCK = {
  rules: [
    { contains: "charged", probabilities: { billing: 0.9, shipping: 0.05, technical: 0.05 } },
    { contains: "parcel", probabilities: { billing: 0.05, shipping: 0.9, technical: 0.05 } },
  ],
  default: { billing: 0.1, shipping: 0.1, technical: 0.8 },
};
