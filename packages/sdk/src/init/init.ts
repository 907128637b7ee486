import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { DecGuardError, type DecisionType } from "@decguard/contracts";
import { listOf, loadDataset, optionName, quote } from "@decguard/contracts/internal";
import { writeWhole } from "@decguard/reports/internal";
import { readContract } from "../contract.js";
import { contractJsonSchema } from "../json-schemas.js";
import { anyValue, checkSharedOptions, type OptionSchema } from "../option-schema.js";
import { chooseColumns, chooseDecision, INPUT_NAMES, LABEL_NAMES } from "./choose.js";
import { contractOf, contractText, type Draft, PROVIDERS, SCHEMA_FILE } from "./contract-text.js";
import { labelsIn, profileColumns } from "./profile.js";
import { SAMPLE_CASES, SAMPLE_DRAFT, SAMPLE_MOCK } from "./sample.js";

export interface InitOptions {
  /** A file of labelled examples to take the columns and labels from. Without it, a small sample is written. */
  from?: string;
  /** The backend's provider. Default `mock`. */
  provider?: string;
  /** The column that holds the input; several make an object. Default found in the file, as are the two below. */
  input?: readonly string[];
  /** The column that holds the right label. */
  expected?: string;
  /** The kind of decision. */
  type?: DecisionType;
}

const INIT_OPTIONS: OptionSchema<InitOptions> = {
  from: anyValue,
  provider: anyValue,
  input: anyValue,
  expected: anyValue,
  type: anyValue,
};

export interface InitResult {
  /** The contract's path. */
  contract: string;
  written: string[];
  /** What was chosen, to show the user. */
  choices: [what: string, choice: string][];
  /** What the user has to do for the provider. */
  todo: string[];
}

/** `decguard init`. It writes nothing unless the contract and its dataset load, and never replaces a file. */
export async function initContract(dir = ".", options: InitOptions = {}): Promise<InitResult> {
  checkSharedOptions(options, INIT_OPTIONS);
  const { from, provider = "mock" } = options;
  if (from === undefined && (options.input ?? options.expected ?? options.type)) {
    const given = `${optionName("input")}, ${optionName("expected")} and ${optionName("type")}`;
    throw new DecGuardError("usage", `${given} describe the file that ${optionName("from")} names`);
  }
  const contract = join(dir, "decguard.yaml");
  const cases = from === undefined ? join(dir, SAMPLE_DRAFT.dataset.path) : undefined;
  const taken = [contract, cases].find((path) => path !== undefined && existsSync(path));
  if (taken) throw new DecGuardError("usage", `${taken} exists already; remove it, or name another folder`);

  const { settings = {}, todo } =
    provider === "mock" && cases ? { settings: SAMPLE_MOCK } : (PROVIDERS.get(provider) ?? {});
  const { headerLine = 1, ...described }: Description =
    from === undefined ? SAMPLE_DRAFT : await describeFile(from, dir, options);
  const draft: Draft = { ...described, provider, settings };
  // The predictions of `recorded` are yet to be written, so its settings cannot be checked.
  const checked = { ...contractOf(draft), ...(provider === "recorded" && { backend: undefined }) };
  const loaded = await readContract(checked, { baseDir: dir }, { backend: () => true });
  const { length } = (await loadDataset(loaded, from ?? SAMPLE_CASES)).cases;

  const schema = join(dir, SCHEMA_FILE);
  if (!existsSync(schema)) await writeWhole(schema, [`${JSON.stringify(contractJsonSchema())}\n`]);
  if (cases)
    await writeWhole(
      cases,
      SAMPLE_CASES.map((item) => `${JSON.stringify(item)}\n`),
    );
  await writeWhole(contract, [contractText(draft)]);

  const choices: InitResult["choices"] = [
    ["cases", `${length} ${from === undefined ? "samples, model-written" : `in ${from}`}`],
  ];
  if (headerLine > 1) choices.push(["header", `line ${headerLine}; what stands above it is passed over`]);
  const { type, labels } = draft;
  const { columns } = draft.dataset;
  if (columns)
    choices.push(["input", [columns.input].flat().map(quote).join(", ")], ["expected", quote(columns.expected)]);
  choices.push(["decision", `${type} with ${labels.length} labels: ${listOf(labels, 5)}`], ["backend", provider]);
  return { contract, written: cases ? [contract, cases] : [contract], choices, todo: todo ? [todo] : [] };
}

/** The part of a draft that comes from the examples. */
type Description = Omit<Draft, "provider" | "settings"> & { headerLine?: number };

async function describeFile(path: string, dir: string, options: InitOptions): Promise<Description> {
  const flagged = [...(options.input ?? []), ...(options.expected === undefined ? [] : [options.expected])];
  const { columns, headerLine } = await profileColumns(path, ["id", ...flagged, ...INPUT_NAMES, ...LABEL_NAMES]);
  const { inputs, expected } = chooseColumns(path, columns, options);
  const input = inputs.map(({ name }) => name);
  // Predictions made elsewhere could not know an id that is a hash.
  const needsIds = options.provider !== "recorded" && !columns.some(({ name }) => name === "id");
  const usual = ["expected", "label", "target", "class"].includes(expected.name);
  return {
    headerLine,
    name: (!usual && expected.name.replace(/[^A-Za-z0-9]+/g, "_").replace(/^_|_$/g, "")) || "decision",
    description: `Which ${usual ? "label" : expected.name} fits this input?`,
    ...chooseDecision(labelsIn(expected), options.type),
    objectInput: inputs.length > 1 || inputs.some(({ nested }) => nested),
    dataset: {
      path: relative(dir, path).replaceAll(sep, "/"),
      columns: { input: input.length > 1 ? input : input.join(), expected: expected.name },
      ...(needsIds && { id_from: "input" }),
    },
  };
}
