import { DecGuardError } from "@decguard/contracts";
import { didYouMean, fold, itemAt, nameFinder, optionName, quote } from "@decguard/contracts/internal";
import { usageError } from "../option-schema.js";
import { chatPaths } from "./chat.js";
import {
  doubtAboutLabel,
  INPUT_NAMES,
  isNamedLikeLabel,
  isPromptfooExpectation,
  isRivalLabel,
  LABEL_NAMES,
  readsLikeIds,
  readsLikeLabels,
  readsLikeText,
} from "./column-signs.js";
import type { InitOptions } from "./options.js";
import { type Column, columnAt, labelsIn, type Profile, pathsIn } from "./profile.js";

export interface Roles {
  inputs: Column[];
  expected: Column;
  id: Column | undefined;
}

type Sign = (column: Column) => boolean;

const called = (names: string[]) => (column: Column) => names.includes(fold(column.name));
const columnOption = (option: string) => optionName(option, `--${option} COLUMN`);

/** Finds each role's column by name, or else by what it holds. It refuses to pick between two, or on weak grounds. */
export function chooseColumns(profile: Profile, flags: InitOptions): Roles {
  const { rows, columns } = profile;
  const told = flags.expected === undefined ? undefined : named(profile, flags.expected);
  const free = columns.filter((column) => column !== told && fold(column.name) !== "id");
  const chosen = flags.input?.length ? flags.input.map((name) => named(profile, name)) : [chooseInput(profile, free)];
  const chat = chosen.length === 1 ? chatPaths(profile, itemAt(chosen, 0).name) : undefined;
  const inputs = chat ? [columnAt(rows, chat.input)] : chosen;

  const rest = free.filter((column) => !chosen.includes(column));
  const answer = chat?.answer === undefined ? undefined : columnAt(rows, chat.answer);
  const expected = told ?? chooseLabel(profile, rest, answer);
  if (inputs.some(({ name }) => name === expected.name)) {
    throw usageError(`${quote(expected.name)} cannot be both the input and the label`);
  }
  const another = `name another with ${columnOption("expected")}`;
  if (expected.nested) throw unsure(profile, `${quote(expected.name)} holds objects or lists; ${another}`);
  if (labelsIn(expected).length < 2) {
    throw unsure(profile, `${quote(expected.name)} has fewer than two labels; ${another}`);
  }

  const ids = columns.filter((column) => column !== expected && readsLikeIds(column, rows.length));
  const plainId = columns.find(({ name }) => name === "id");
  return { inputs, expected, id: ids.find(called(["id"])) ?? ids[0] ?? plainId };
}

function named(profile: Profile, name: string): Column {
  const names = profile.columns.map((column) => column.name);
  const position = nameFinder(names)(name);
  if (position !== undefined) return itemAt(profile.columns, position);
  const nested = columnAt(profile.rows, name);
  if (nested.filled > 0) return nested;
  throw unsure(profile, `there is no column ${quote(name)}${/^\d+$/.test(name) ? "" : didYouMean(name, names)}`);
}

function chooseInput(profile: Profile, among: Column[]): Column {
  const isChat: Sign = ({ name }) => chatPaths(profile, name) !== undefined;
  // promptfoo's own columns start with two underscores.
  const isText: Sign = (column) => !column.name.startsWith("__") && !column.nested && readsLikeText(column);
  return soleCandidate(profile, "input", among, [called(["input"]), called(INPUT_NAMES), isChat, isText]);
}

/** `answer` is the assistant's message, where the input is a chat that ends in one. */
function chooseLabel(profile: Profile, among: Column[], answer: Column | undefined): Column {
  const column = soleCandidate(profile, "expected", answer ? [...among, answer] : among, [
    called(["expected"]),
    isPromptfooExpectation,
    called(LABEL_NAMES),
    isNamedLikeLabel,
    (candidate) => candidate === answer,
    readsLikeLabels,
  ]);
  const isSure = called(["expected"])(column) || isPromptfooExpectation(column);
  const rivals = isSure ? [] : among.filter((other) => isRivalLabel(other, column));
  if (rivals.length > 0) throw undecided(profile, "expected", [column, ...rivals]);
  const doubt = doubtAboutLabel(column, profile.rows.length);
  if (doubt === undefined) return column;
  const advice = `name the label with ${columnOption("expected")}`;
  throw unsure(profile, `${quote(column.name)} is the likeliest label, but ${doubt}; ${advice}`);
}

/** The column that has the first of the `signs` that any has. */
function soleCandidate(profile: Profile, option: "input" | "expected", among: Column[], signs: Sign[]): Column {
  const sign = signs.find((candidate) => among.some(candidate));
  const [found, ...rivals] = sign ? among.filter(sign) : [];
  if (found && rivals.length === 0) return found;
  throw undecided(profile, option, found ? [found, ...rivals] : []);
}

function undecided(profile: Profile, option: "input" | "expected", candidates: Column[]): DecGuardError {
  const names = candidates.map(({ name }) => quote(name));
  const seen = names.length > 0 ? `${names.join(" and ")} could each be` : "no column looks like";
  const what = option === "input" ? "input" : "label";
  return unsure(profile, `${seen} the ${what}; name it with ${columnOption(option)}`);
}

const MOST_SHOWN = 30;

/** The error shows what each column holds, and for a nested one the paths that lead into it. */
function unsure({ path, rows, columns }: Profile, message: string): DecGuardError {
  const first = itemAt(rows, 0);
  const names = columns.flatMap(({ name, nested }) => (nested ? [...pathsIn(first[name], [name])] : name));
  const seen = names.slice(0, MOST_SHOWN).map((name) => {
    const { values } = columnAt(rows, name);
    const [sample] = values.keys();
    return `${quote(name)}: ${sample === undefined ? "empty" : `${values.size} different values, such as ${quote(sample)}`}`;
  });
  return new DecGuardError("data", [`${path}: ${message}`, ...seen].join("\n  "));
}
