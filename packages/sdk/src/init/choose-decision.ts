import type { DecisionType } from "@decguard/contracts";
import { fold, listOf, optionName } from "@decguard/contracts/internal";
import { usageError } from "../option-schema.js";

const words = (list: string) => list.split(" ");

/** Two labels that make a yes/no decision, the positive one first. */
const YES_NO = ["yes no", "y n", "true false", "1 0", "positive negative", "spam ham"].map(words);
/** Words that make a scale, lowest first. */
const SCALES = [
  "none trivial low medium high urgent critical",
  "trivial minor moderate major severe critical blocker",
].map(words);

/** The decision's type, and its labels in the order that the type asks for. */
export function chooseDecision(found: string[], told?: DecisionType): { type: DecisionType; labels: string[] } {
  if (told === "noul" && found.length > 2) {
    throw usageError(
      `${optionName('type: "noul"', "--type noul")} takes two labels, and the file has ${listOf(found, 5)}`,
    );
  }
  const inOrderOf = (order: string[]) =>
    found.every((label) => order.includes(fold(label)))
      ? found.toSorted((a, b) => order.indexOf(fold(a)) - order.indexOf(fold(b)))
      : undefined;
  const numbers = found.every((label) => /^-?(0|[1-9]\d*)$/.test(label))
    ? found.toSorted((a, b) => +a - +b)
    : undefined;
  const yesNo = YES_NO.map(inOrderOf).find(Boolean);
  // Numbers can be a scale or the ids of classes, and only the user knows which.
  const scale = SCALES.map(inOrderOf).find(Boolean);
  const type = told ?? (yesNo ? "noul" : scale && found.length > 2 ? "score" : "choice");
  return { type, labels: (type === "noul" ? yesNo : undefined) ?? scale ?? numbers ?? found };
}
