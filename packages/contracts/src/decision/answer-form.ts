/** From the least to the most. Each form holds all that the one before it does. */
export const ANSWER_FORMS = ["label", "confidence", "distribution"] as const;

/** How much a model says: the selected label, that label and its confidence, or a probability for every label. */
export type AnswerForm = (typeof ANSWER_FORMS)[number];

/** Whatever has an `answers` setting, such as a backend or a log. Without it, answers are distributions. */
export interface Answering {
  answers?: AnswerForm | undefined;
}

export function givesAtLeast({ answers = "distribution" }: Answering, needed: AnswerForm = "label"): boolean {
  return ANSWER_FORMS.indexOf(answers) >= ANSWER_FORMS.indexOf(needed);
}

/** The setting as it is stored. The default is left out, so that it changes no document and no journal's identity. */
export function answersUnlessDefault({ answers = "distribution" }: Answering): Answering {
  return answers === "distribution" ? {} : { answers };
}

/** Undefined when `source` gives enough. Otherwise a sentence without its subject: "needs a confidence, but …". */
export function answerShortfall(needed: AnswerForm | undefined, source: Answering, name: string): string | undefined {
  if (givesAtLeast(source, needed)) return undefined;
  const wanted = needed === "confidence" ? "a confidence" : "a probability for every label";
  const given = source.answers === "label" ? "a label" : "a label and its confidence";
  return `needs ${wanted}, but ${name} gives only ${given} (answers: ${source.answers})`;
}
