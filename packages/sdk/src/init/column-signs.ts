// What a column's name and values say about its role.

import { fold, LIMITS, quote } from "@decguard/contracts/internal";
import { type Column, labelsIn } from "./profile.js";

const words = (list: string) => list.split(" ");

export const INPUT_NAMES = words(
  "input text message body utterance sentence question query prompt content review comment",
);
export const LABEL_NAMES = words("expected label category class intent target outcome answer");

/** Words in the name of a column that has few values, and yet describes a case or holds a model's own answer. */
const NOT_LABELS = new Set([
  ...words("language lang locale country region city state channel source split fold set version model user author"),
  ...words("annotator gender sex race age date day month year id"),
  ...words("prediction predicted pred output selected response"),
]);

/** What promptfoo reads as a check of the answer, such as `contains:Paris` or `is-json`, and not as the answer. */
const ASSERTION = /^(?:[a-z][a-z\d-]*(?:\([\d.]+\))?:|(?:not-)?(?:is|contains)-(?:json|sql|xml|html|refusal)$)/;

/** With fewer rows than this, labels need not come back. */
const ROWS_TO_RECUR = 20;

export const isPromptfooExpectation = ({ name }: Column) => /^__expected\d*$/.test(fold(name));

/** `ticket_id`, `ticket id` and `ticketId` all give `ticket` and `id`. */
function wordsIn(name: string): string[] {
  return fold(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")).split(/[^\p{L}\d]+/u);
}

export function isNamedLikeLabel({ name }: Column): boolean {
  const found = wordsIn(name);
  return found.some((word) => ["label", "ideal", "gold", "truth"].includes(word)) && !saysNotALabel(name);
}

/** Whether a name may be the first example's text: it has several words, and is no short name such as `Ticket text`. */
export function isNamedLikeExample({ name }: Column): boolean {
  const found = wordsIn(name);
  if (found.length <= 2 && found.some((word) => INPUT_NAMES.includes(word))) return false;
  return /\S\s+\S|[.!。]$|[^\p{Script=Latin}\P{L}]{8}/u.test(name);
}

/** Words in the name of a column that may hold the right answer, whatever another column is called. */
const RIGHT_ANSWER = words(
  "correct true actual expected human manual annotated annotation reference verified gt ideal gold golden truth",
);

/** Whether `column` has as good a claim to be the label as the one that was `chosen`. */
export function isRivalLabel(column: Column, chosen: Column): boolean {
  if (column === chosen || !readsLikeLabels(column) || saysNotALabel(column.name)) return false;
  if (wordsIn(column.name).some((word) => RIGHT_ANSWER.includes(word))) return true;
  // Any two columns may share numbers, or yes and no.
  const labels = labelsIn(chosen).map(fold);
  return labelsIn(column)
    .map(fold)
    .every((value) => labels.includes(value) && !/^(-?[\d.]+|true|false|yes|no|y|n)$/.test(value));
}

// The number of a class is a label too: `label_id`.
function saysNotALabel(name: string): boolean {
  const found = wordsIn(name);
  const namesClass = found.some((word) => LABEL_NAMES.includes(word));
  return found.some((word) => NOT_LABELS.has(word) && !(word === "id" && namesClass));
}

/** Text: most values differ, and they run to several words or, in a script with no spaces, several characters. */
export function readsLikeText({ values, filled }: Column): boolean {
  const wordy = [...values.keys()].filter((value) => /\s\S+\s|[^\p{Script=Latin}\P{L}]{5}/u.test(value));
  return values.size * 2 > filled && wordy.length * 2 > values.size;
}

/** Labels: a few values that come back. */
export function readsLikeLabels(column: Column): boolean {
  const { length } = labelsIn(column);
  return !column.nested && length >= 2 && length <= LIMITS.labels && length < column.filled && !readsLikeText(column);
}

/** An id: it is named as one, and each row has its own. */
export function readsLikeIds({ name, values, nested }: Column, rows: number): boolean {
  return ["id", "uid", "uuid", "guid"].includes(wordsIn(name).at(-1) ?? "") && !nested && values.size === rows;
}

/** Why the likeliest column is too weak a guess at the label. One that is named as a label needs less proof. */
export function doubtAboutLabel(column: Column, rows: number): string | undefined {
  const { name, values, filled, nested } = column;
  const hardlyRecurs = labelsIn(column).length * 2 > filled;
  if (isPromptfooExpectation(column)) {
    const assertion = [...values.keys()].find((value) => ASSERTION.test(value));
    if (assertion !== undefined) return `it holds promptfoo's assertions, such as ${quote(assertion)}`;
  }
  if (nested) return "it holds objects or lists";
  if (isPromptfooExpectation(column) || LABEL_NAMES.includes(fold(name)) || isNamedLikeLabel(column)) {
    const isFreeText = filled < ROWS_TO_RECUR ? readsLikeText(column) : values.size === filled || readsLikeText(column);
    return isFreeText ? "its values hardly come back" : undefined;
  }
  if (saysNotALabel(name)) return "its name says that it is something else";
  if (hardlyRecurs) return "its values hardly come back";
  return filled * 2 < rows ? "most rows have no value for it" : undefined;
}
