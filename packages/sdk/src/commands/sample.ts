import { DecGuardError } from "@decguard/contracts";
import { isObject, optionName } from "@decguard/contracts/internal";
import {
  LARGEST_SAMPLE,
  type PickedRecord,
  picksAmong,
  readRecords,
  requireFewBadRecords,
  sampleFile,
  summarise,
  unlabelledSample,
  unreadFiles,
} from "@decguard/production/internal";
import { checkWritable, writeWhole } from "@decguard/reports/internal";
import type { ContractSource } from "../contract/define-contract.js";
import { readContract } from "../contract/read-contract.js";
import { requireNoLabels } from "../files/labels-kept.js";
import { anyValue, checkOptions, type OptionSchema, someText, usageError, wholeNumber } from "../option-schema.js";
import type { DocumentOptions } from "../options.js";
import { recordProgress } from "../progress.js";

export interface SampleOptions extends Omit<DocumentOptions, "output" | "failOnWarn"> {
  /** The records: one or more files, folders, or `-` for `stdin`. Required. */
  dataset: string | readonly string[];
  /** How many records to draw, 1 to 100,000. A log with fewer gives them all. Required. */
  size: number;
  /** The file to write, `.csv` or `.jsonl`. One that holds an outcome is never replaced. Required. */
  output: string;
  /** Keeps records from this date or timestamp on. By default there is no start. */
  since?: string;
  /** Keeps records from before this date or timestamp, which must be after `since`. By default there is no end. */
  until?: string;
  /** A whole number that fixes the draw. Default 0. */
  seed?: number;
  /** Gives every record the same chance. By default doubtful answers are likelier. */
  uniform?: boolean;
  /** Threads that read a large file, 1 to 256. Default one a core, up to 8. */
  workers?: number;
  /** Opens what `-` stands for. Default the process's standard input. */
  stdin?(): AsyncIterable<Uint8Array>;
}

export interface SampleResult {
  /** The rows that were written. */
  size: number;
  /** The records that they were drawn from. */
  records: number;
}

const SAMPLE_OPTIONS: OptionSchema<SampleOptions> = {
  dataset: anyValue,
  size: wholeNumber(1, LARGEST_SAMPLE),
  output: someText,
  since: anyValue,
  until: anyValue,
  seed: wholeNumber(),
  uniform: anyValue,
  workers: wholeNumber(1, 256),
  stdin: anyValue,
  baseDir: anyValue,
  signal: anyValue,
  onProgress: anyValue,
  onNotice: anyValue,
};

/** `decguard sample`. It calls no model. */
export async function runSample(source: ContractSource, options: SampleOptions): Promise<SampleResult> {
  checkOptions(options, SAMPLE_OPTIONS);
  const { dataset = [], size, output, since, until, seed = 0, uniform = false, workers, signal } = options;
  const paths = [dataset].flat();
  if (paths.length === 0) throw usageError(`name the records with ${optionName("dataset")}`);
  if (size === undefined) throw usageError(`say how many records to draw with ${optionName("size")}`);
  const format = sampleFormat(output);
  const loaded = await readContract(source, options);
  // The contract may name the sample as its dataset. Like any other file, that is safe once it holds anything of value.
  await checkWritable([output], paths);
  const { evaluation, production } = loaded.contract;
  const file = { format, segments: production.segments, columns: production.columns };
  await requireNoLabels(output, unlabelledSample(file));

  const draw = { size, seed, uniform };
  const { leaders = [], ...evidence } = await readRecords(
    paths,
    { decision: loaded.decision, evaluation, production },
    {
      draw,
      since,
      until,
      workers,
      signal,
      stdin: paths.includes("-") ? options.stdin?.() : undefined,
      onProgress: recordProgress(options),
    },
  );
  const log = summarise(evidence.tallies, evaluation.confidence_level).overall.card;
  const records = log.rows;
  const bad = evidence.dataset.bad_records;
  requireFewBadRecords(bad, records, production.max_bad_record_rate);
  if (records === 0) throw new DecGuardError("data", "there is no record to draw from");
  const picks = picksAmong(leaders, log, draw);

  // Only now is it known which files a folder held. And someone may have begun to label while they were read.
  await checkWritable(
    [output],
    evidence.dataset.files.map(({ path }) => path),
  );
  await requireNoLabels(output, unlabelledSample(file));
  await writeWhole(output, [sampleFile(picks, file)]);

  for (const notice of noticesOn(picks, format)) options.onNotice?.(notice);
  if (bad) options.onNotice?.(`bad records left out: ${bad.count}; decguard check lists them`);
  for (const path of unreadFiles(evidence.dataset)) options.onNotice?.(`${path} may hold records and went unread`);
  if (production.answers === "label" && !uniform) options.onNotice?.("the log has no confidences, so the draw is even");
  return { size: picks.length, records };
}

function sampleFormat(output = ""): "csv" | "jsonl" {
  if (/\.csv$/i.test(output)) return "csv";
  if (/\.jsonl$/i.test(output)) return "jsonl";
  throw usageError(`${optionName("output")} takes a file that ends in .csv or .jsonl`);
}

function noticesOn(picks: readonly PickedRecord[], format: "csv" | "jsonl"): string[] {
  const notices: string[] = [];
  const withoutInput = picks.filter(({ input }) => input === undefined || input === null).length;
  if (withoutInput > 0) notices.push(`no input is logged for ${withoutInput} of the rows; look those up by id`);
  if (format === "csv" && picks.some(({ input }) => isObject(input))) {
    notices.push("inputs that are objects are written as JSON text; for a golden dataset, write .jsonl");
  }
  const repeated = picks.filter(({ copies }) => copies > 1).length;
  if (repeated > 0) notices.push(`the log has repeated copies of ${repeated} of the rows; each is listed once`);
  return notices;
}
