import { z } from "zod";
import { distinct, text } from "./values.js";

/** A name, a dotted path, or a number from 1. */
export const columnName = z.string().min(1);

const files = z.union([text, z.array(text).min(1)]);

/** The settings that any file of rows may need, beside its path. */
export const layoutSettings = {
  quotes: z.boolean().optional().describe('False if " is an ordinary character in the table, as in plain TSV.'),
  rows_at: text.optional().describe("The list of rows inside a JSON object: a name, or a dotted path."),
};

const datasetOptions = z.strictObject({
  path: files
    .optional()
    .describe("A .jsonl, .json, .csv, .tsv or .parquet file, relative to the contract, or a list of them."),
  header: z.boolean().optional().describe("False if the first row is data. Columns are then named by number from 1."),
  ...layoutSettings,
  columns: z
    .strictObject({
      input: z
        .union([columnName, distinct(columnName).min(1)])
        .optional()
        .describe("The column that holds the input. A list of columns makes an object input."),
      expected: columnName.optional().describe("The column that holds the right label."),
      id: columnName.optional().describe("The column that holds each case's id."),
    })
    .optional()
    .describe(
      "Other names for input, expected and id, which may be dotted paths. The remaining columns become metadata.",
    ),
  id_from: z.literal("input").optional().describe("Derives missing ids from the input, so that they survive edits."),
});

export const datasetSchema = z.union([text, z.array(text).min(1), datasetOptions]);

export type DatasetOptions = z.output<typeof datasetOptions>;

/** `dataset: FILE` and `dataset: [FILE, …]` are short for a map with a path. */
export function withPathKey(dataset: z.output<typeof datasetSchema>): DatasetOptions {
  return typeof dataset === "string" || Array.isArray(dataset) ? { path: dataset } : dataset;
}
