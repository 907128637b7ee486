import { z } from "zod";
import { distinct, text } from "./values.js";

const datasetOptions = z.strictObject({
  path: text.optional().describe("A .jsonl, .json, .csv or .tsv file, optionally .gz, relative to the contract."),
  columns: z
    .strictObject({
      input: z
        .union([text, distinct(text).min(1)])
        .optional()
        .describe("The column that holds the input. A list of columns makes an object input."),
      expected: text.optional().describe("The column that holds the right label."),
      id: text.optional().describe("The column that holds each case's id."),
    })
    .optional()
    .describe("Other names for input, expected and id. The remaining columns become metadata."),
  id_from: z.literal("input").optional().describe("Derives missing ids from the input, so that they survive edits."),
});

export const datasetSchema = z.union([text, datasetOptions]);

export type DatasetOptions = z.output<typeof datasetOptions>;
