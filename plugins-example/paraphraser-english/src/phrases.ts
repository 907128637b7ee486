const NEGATED = ["do", "does", "did", "is", "are", "was", "were", "has", "could", "should", "would"];

/** Each group's members can stand for one another. Ambiguous ones, such as "it's" and "check", are left out. */
export const PHRASES: readonly (readonly string[])[] = [
  // Contractions
  ...NEGATED.map((verb) => [`${verb} not`, `${verb}n't`]),
  ["cannot", "can't"],
  ["will not", "won't"],
  ["I am", "I'm"],
  ["I will", "I'll"],
  // Ways to ask
  ["I want to", "I would like to", "I'd like to"],
  ["how do I", "how can I"],
  ["can you", "could you"],
  ["is it possible to", "is there a way to"],
  ["what should I do", "what do I do"],
  ["as soon as possible", "as soon as you can"],
  ["right away", "immediately", "straight away"],
  // British and American spelling
  ["cancelled", "canceled"],
  ["cancelling", "canceling"],
  ["travelling", "traveling"],
  ["colour", "color"],
  ["centre", "center"],
  ["favourite", "favorite"],
  ["authorised", "authorized"],
  ["unauthorised", "unauthorized"],
  ["recognise", "recognize"],
  ["realised", "realized"],
  ["instalment", "installment"],
];
