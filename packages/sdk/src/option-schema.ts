import { DecGuardError } from "@decguard/contracts";
import { didYouMean, optionName, quote } from "@decguard/contracts/internal";

export const usageError = (message: string) => new DecGuardError("usage", message);

/** Throws if the value is out of bounds. `name` is the option's name for the message. */
type Rule<Value> = (value: Value, name: string) => void;

/** A rule for every option of a function. The compiler refuses a schema that lacks one or has one too many. */
export type OptionSchema<Options> = { [Key in keyof Required<Options>]: Rule<Options[Key]> };

/**
 * Every function of the SDK calls this. In plain JavaScript a misspelt `dataset` or `contract` would otherwise give a
 * verdict on something else.
 */
export function checkOptions<Options extends object>(options: Options, schema: NoInfer<OptionSchema<Options>>): void {
  const known = Object.keys(schema);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) throw usageError(`unknown option ${unknown}${didYouMean(unknown, known)}`);
  for (const key in schema) schema[key](options[key], optionName(key));
}

/** The options of the functions that make a document as of 0.1.0, and those that name the model. */
const RELEASED_OPTIONS = `
  answers command module
  backend baseDir baseline caseId checkHealth checks confidenceLevel config contract dataset failOnWarn favourable ids
  maxCalls maxConcurrency maxError minimize mode modelCard onNotice onProgress only outcomes output partial positive
  prediction properties protected reference resume sample saveFailures seed segmentBy selectedIn shard signal since
  stdin target task threshold until weight workers`.split(/\s+/);

/**
 * For the functions that make no document. Programs hand them the options of a run as well, as in
 * `validateContract(path, options)` before `runTest(path, options)`, so those are let through.
 */
export function checkSharedOptions<Options extends object>(
  options: Options,
  schema: NoInfer<OptionSchema<Options>>,
): void {
  checkOptions(options, { ...Object.fromEntries(RELEASED_OPTIONS.map((name) => [name, anyValue])), ...schema });
}

/** For an option that has no bounds, or that is checked where it is used. */
export function anyValue(): void {}

export function wholeNumber(least = -Infinity, most = Infinity): Rule<number | undefined> {
  return (value, name) => {
    if (value === undefined || (Number.isSafeInteger(value) && value >= least && value <= most)) return;
    const bounds = most < Infinity ? ` from ${least} to ${most}` : least > -Infinity ? ` of ${least} or more` : "";
    throw usageError(`${name} takes a whole number${bounds}, not ${value}`);
  };
}

export function zeroOrMore(value: number | undefined, name: string): void {
  if (value === undefined || (Number.isFinite(value) && value >= 0)) return;
  throw usageError(`${name} takes a number of 0 or more, not ${value}`);
}

export function someText(value: string | undefined, name: string): void {
  if (value === undefined || (typeof value === "string" && value.trim() !== "")) return;
  throw usageError(`${name} takes some text, not ${quote(value)}`);
}

export function betweenZeroAndOne(value: number | undefined, name: string): void {
  if (value === undefined || (value > 0 && value < 1)) return;
  throw usageError(`${name} takes a number above 0 and below 1, not ${value}`);
}
