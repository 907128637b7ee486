import type { Check } from "@decguard/audit";
import type { CaseInput } from "@decguard/contracts";
import { callerWords, optionName, quote } from "@decguard/contracts/internal";
import { jsonOutput } from "../files/output.js";
import type { ModelOptions } from "../model/open-model.js";
import { CODE_OPTIONS } from "../model/own-code.js";
import {
  anyValue,
  checkOptions,
  type OptionSchema,
  someText,
  usageError,
  wholeNumber,
  zeroOrMore,
} from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";

export interface TestOptions extends DocumentOptions, ModelOptions {
  /** `test` applies the golden gates, `fuzz` the properties, and `all` both. Default `test`. */
  mode?: "test" | "fuzz" | "all";
  /** Another file or several, read with the contract's settings, or the cases themselves. Default the contract's dataset. */
  dataset?: string | readonly string[] | readonly CaseInput[];
  /** Model calls in flight, 1 to 256. Default the contract's. */
  maxConcurrency?: number;
  /** Whether the backend's health is checked first. Default true. */
  checkHealth?: boolean;
  /** Runs a seeded sample of this many cases, 1 or more, with the dataset's mix of labels. Default every case. */
  sample?: number;
  /** Runs part `index`, from 1 to `count`, and gives a report with no verdict for `runMerge`. Default the whole run. */
  shard?: { index: number; count: number };
  /**
   * Asks the cases in a seeded random order, and stops once the gates are decided. `maxCalls` then ends a run that is
   * still undecided. Only for mode `test`, with no shard and no audit. Default false.
   */
  untilSure?: boolean;
  /**
   * The most model calls, 0 or more. A run that needs more is refused, and what is left over goes to repeats and
   * shrinking. Default no limit.
   */
  maxCalls?: number;
  /**
   * The most that this run may spend, in the backend's currency. The run rejects before the call that would pass it, or
   * after its first if no cost can be known. Default no limit.
   */
  maxCost?: number;
  /** A folder of answers from earlier runs, which this run reuses and adds to. Default none. */
  cache?: string;
  /** Tells this model from others that have the same configuration. Code is cached only under one. Default none. */
  cacheKey?: string;
  /**
   * How many answers of the cache or the journal are asked again, to see whether the model has changed. 0 trusts them.
   * Default 10 with `cache`, and otherwise 0.
   */
  spotCheck?: number;
  /** Takes answers from the journal beside the JSON `output`, and asks only for the rest. Default false. */
  resume?: boolean;
  /** A whole number that fixes the properties, the sample and the order of `untilSure`. Default the contract's `fuzz.seed`. */
  seed?: number;
  /** Runs only these of the enabled properties. Default all of them. */
  properties?: readonly string[];
  /** Whether failures are shrunk. Default the contract's `fuzz.minimize`. */
  minimize?: boolean;
  /** A file for the inputs of failing pairs, as golden cases in JSON Lines. By default none is written. */
  saveFailures?: string;
  /** Checks to run beside those of the contract's `audit`, or alone if it has none. Default none. */
  checks?: readonly Check[];
  /** A `.csv` or `.jsonl` file for every case with its answer, wrong answers first. By default none is written. */
  saveCases?: string;
}

const TEST_OPTIONS: OptionSchema<TestOptions> = {
  mode(mode = "test") {
    if (!["test", "fuzz", "all"].includes(mode)) throw usageError(`mode must be test, fuzz or all, not ${quote(mode)}`);
  },
  dataset: anyValue,
  backend: anyValue,
  maxConcurrency: wholeNumber(1, 256),
  checkHealth: anyValue,
  sample: wholeNumber(1),
  maxCalls: wholeNumber(0),
  maxCost: zeroOrMore,
  cache: someText,
  cacheKey: someText,
  spotCheck: wholeNumber(0),
  seed: wholeNumber(),
  shard(shard) {
    wholeNumber(1)(shard?.count, optionName("shard.count", "N in --shard I/N"));
    wholeNumber(1, shard?.count)(shard?.index, optionName("shard.index", "I in --shard I/N"));
  },
  untilSure: anyValue,
  resume: anyValue,
  properties: anyValue,
  minimize: anyValue,
  saveFailures: anyValue,
  saveCases: anyValue,
  checks: anyValue,
  ...CODE_OPTIONS,
  ...DOCUMENT_OPTIONS,
};

/** Checks each option, and then that they make sense together. */
export function checkTestOptions(options: TestOptions): void {
  checkOptions(options, TEST_OPTIONS);
  const { mode = "test", resume, shard, saveFailures, checks } = options;
  if (resume && !jsonOutput(options)) {
    const output = callerWords({ code: "JSON `output`", commandLine: "-o FILE.json" });
    throw usageError(`${optionName("resume")} needs the ${output} of the run to go on from`);
  }
  if (options.cacheKey !== undefined && !options.cache) {
    throw usageError(`${optionName("cacheKey")} needs ${optionName("cache")}`);
  }
  if (options.spotCheck !== undefined && !options.cache && !resume) {
    throw usageError(`${optionName("spotCheck")} needs ${optionName("cache")} or ${optionName("resume")}`);
  }
  if (options.untilSure && (shard || mode !== "test")) {
    const other = shard ? optionName("shard") : callerWords({ code: `mode "${mode}"`, commandLine: "--all" });
    throw usageError(`${optionName("untilSure")} cannot be used with ${other}, which needs every case`);
  }
  if (checks?.length && (shard || mode === "fuzz")) {
    throw usageError("checks need the whole of a golden run: no shard, and not mode fuzz");
  }
  if (saveFailures && /\.(csv|tsv|gz)$/i.test(saveFailures)) {
    throw usageError(`${optionName("saveFailures")} writes JSON Lines, so name a .jsonl file`);
  }
  if (saveFailures !== undefined && mode === "test")
    throw usageError(`${optionName("saveFailures")} ${onlyForProperties()}`);
}

function onlyForProperties(): string {
  const advice = callerWords({ code: 'set `mode` to "all" or "fuzz"', commandLine: "add --all, or run decguard fuzz" });
  return `is for the properties; ${advice}`;
}

/** Scripts give these to every run, so in a golden one they are pointed out and not refused. */
export function noteIdleOptions(options: TestOptions): void {
  const { mode = "test", properties, minimize, seed, sample, untilSure, onNotice } = options;
  if (mode !== "test") return;
  const idle = [
    properties !== undefined && optionName("properties", "--property"),
    minimize !== undefined && optionName("minimize", minimize ? "--minimize" : "--no-minimize"),
    seed !== undefined && sample === undefined && !untilSure && optionName("seed"),
  ];
  for (const option of idle) if (option) onNotice?.(`${option} does nothing here: it ${onlyForProperties()}`);
}
