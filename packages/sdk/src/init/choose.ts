import { DecGuardError, type DecisionType } from "@decguard/contracts";
import { didYouMean, fold, itemAt, LIMITS, listOf, nameFinder, optionName, quote } from "@decguard/contracts/internal";
import { type Column, labelsIn } from "./profile.js";

const words = (list: string) => list.split(" ");

export const INPUT_NAMES = words(
  "input text message body utterance sentence question query prompt content review comment",
);
export const LABEL_NAMES = words("expected label category class intent target outcome answer");

/** Two labels that make a yes/no decision, the positive one first. */
const YES_NO = ["yes no", "y n", "true false", "1 0", "positive negative", "spam ham"].map(words);
/** Words that make a scale, lowest first. */
const SCALES = [
  "none trivial low medium high urgent critical",
  "trivial minor moderate major severe critical blocker",
].map(words);

/** Text: most values differ, and they run to several words or, in a script with no spaces, several characters. */
function readsLikeText({ values, filled }: Column): boolean {
  const wordy = [...values.keys()].filter((value) => /\s\S+\s|[^\p{Script=Latin}\P{L}]{5}/u.test(value));
  return values.size * 2 > filled && wordy.length * 2 > values.size;
}

/** Labels: a few values that come back. */
function readsLikeLabels(column: Column): boolean {
  const { length } = labelsIn(column);
  return !column.nested && length >= 2 && length <= LIMITS.labels && length < column.filled && !readsLikeText(column);
}

const columnOption = (option: string) => optionName(option, `--${option} COLUMN`);

export interface Roles {
  inputs: Column[];
  expected: Column;
}

/** Finds the input and the label column by name, or else by what they hold. It refuses to pick between two. */
export function chooseColumns(
  path: string,
  columns: Column[],
  flags: { input?: readonly string[]; expected?: string },
): Roles {
  const names = columns.map(({ name }) => name);
  function named(name: string): Column {
    const position = nameFinder(names)(name);
    if (position !== undefined) return itemAt(columns, position);
    throw unsure(path, columns, `there is no column ${quote(name)}${didYouMean(name, names)}`);
  }
  function soleCandidate(
    option: "input" | "expected",
    what: string,
    among: Column[],
    usual: string[],
    fits: (column: Column) => boolean,
  ): Column {
    const called = (names: string[]) => among.filter(({ name }) => names.includes(fold(name)));
    const [found, ...rivals] =
      [called(usual.slice(0, 1)), called(usual), among.filter(fits)].find((some) => some.length > 0) ?? [];
    if (found && rivals.length === 0) return found;
    const seen = found
      ? `${[found, ...rivals].map(({ name }) => quote(name)).join(" and ")} could each be`
      : "no column looks like";
    throw unsure(path, columns, `${seen} the ${what}; name it with ${columnOption(option)}`);
  }

  const told = flags.expected === undefined ? undefined : named(flags.expected);
  const free = columns.filter((column) => column !== told && fold(column.name) !== "id");
  const inputs = flags.input?.length
    ? flags.input.map(named)
    : [soleCandidate("input", "input", free, INPUT_NAMES, readsLikeText)];
  const rest = free.filter((column) => !inputs.includes(column));
  const expected = told ?? soleCandidate("expected", "label", rest, LABEL_NAMES, readsLikeLabels);
  if (inputs.includes(expected))
    throw new DecGuardError("usage", `${quote(expected.name)} cannot be both the input and the label`);
  if (labelsIn(expected).length < 2)
    throw unsure(
      path,
      columns,
      `${quote(expected.name)} has fewer than two labels; name another with ${columnOption("expected")}`,
    );
  return { inputs, expected };
}

function unsure(path: string, columns: Column[], message: string): DecGuardError {
  const seen = columns.slice(0, 30).map(({ name, values }) => {
    const [sample] = values.keys();
    return `${quote(name)}: ${sample === undefined ? "empty" : `${values.size} different values, such as ${quote(sample)}`}`;
  });
  return new DecGuardError("data", [`${path}: ${message}`, ...seen].join("\n  "));
}

/** The decision's type, and its labels in the order that the type asks for. */
export function chooseDecision(found: string[], told?: DecisionType): { type: DecisionType; labels: string[] } {
  if (told === "noul" && found.length > 2) {
    throw new DecGuardError(
      "usage",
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
