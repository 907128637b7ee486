import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { findModule } from "@decguard/backends/internal";
import { DecGuardError, type DecisionType } from "@decguard/contracts";
import { itemAt, listOf, loadDataset, optionName, quote } from "@decguard/contracts/internal";
import { writeWhole } from "@decguard/reports/internal";
import { contractJsonSchema } from "../contract/json-schemas.js";
import { readContract } from "../contract/read-contract.js";
import { chooseDecision } from "../init/choose-decision.js";
import { contractOf, contractText, type Draft, PROVIDERS, SCHEMA_FILE } from "../init/contract-text.js";
import { labelsIn } from "../init/profile.js";
import { readExamples } from "../init/read-examples.js";
import { SAMPLE_CASES, SAMPLE_DRAFT, SAMPLE_MOCK } from "../init/sample.js";
import { CODE_OPTIONS, namesCode, requireOneModel } from "../model/own-code.js";
import { anyValue, checkSharedOptions, type OptionSchema } from "../option-schema.js";

export interface InitOptions {
  /** A file of labelled examples, or several, to take the columns and labels from. Default a small sample. */
  from?: string | readonly string[];
  /** The backend's provider. Default `mock`. */
  provider?: string;
  /** In place of a provider: the module that runs will be given. The contract gets no backend, and nothing is run. */
  module?: string;
  /** The same, for a command. */
  command?: string;
  /** The column that holds the input; several make an object. Default found in the file, as are the two below. */
  input?: readonly string[];
  /** The column that holds the right label. */
  expected?: string;
  /** The kind of decision. */
  type?: DecisionType;
  /** The contract's `dataset.header`. Default what the file needs, where that is clear, as for the two below. */
  header?: boolean;
  /** The contract's `dataset.quotes`. */
  quotes?: boolean;
  /** The contract's `dataset.rows_at`. */
  rowsAt?: string;
}

const INIT_OPTIONS: OptionSchema<InitOptions> = {
  from: anyValue,
  provider: anyValue,
  module: CODE_OPTIONS.module,
  command: CODE_OPTIONS.command,
  input: anyValue,
  expected: anyValue,
  type: anyValue,
  header: anyValue,
  quotes: anyValue,
  rowsAt: anyValue,
};

const FILE_OPTIONS = ["input", "expected", "type", "header", "quotes", "rowsAt"] as const;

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
  const { module, command } = options;
  requireOneModel({ provider: options.provider, module, command });
  if (module !== undefined) findModule(module);
  const provider = namesCode(options) ? undefined : (options.provider ?? "mock");
  const from = options.from === undefined ? undefined : [...new Set([options.from].flat())];
  const stray = FILE_OPTIONS.find((option) => options[option] !== undefined);
  if (from === undefined && stray) {
    throw new DecGuardError(
      "usage",
      `${optionName(stray)} is there to describe the file that ${optionName("from")} names`,
    );
  }
  const contract = join(dir, "decguard.yaml");
  const cases = from === undefined ? join(dir, SAMPLE_DRAFT.dataset.path) : undefined;
  const taken = [contract, cases].find((path) => path !== undefined && existsSync(path));
  if (taken) throw new DecGuardError("usage", `${taken} exists already; remove it, or name another folder`);

  const { settings = {}, todo } =
    provider === "mock" && cases ? { settings: SAMPLE_MOCK } : (PROVIDERS.get(provider ?? "") ?? {});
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
    ["cases", `${length} ${from === undefined ? "samples, model-written" : `in ${from.join(", ")}`}`],
  ];
  if (headerLine > 1) choices.push(["header", `line ${headerLine}; what stands above it is passed over`]);
  const { type, labels } = draft;
  choices.push(...datasetChoices(draft.dataset));
  choices.push(
    ["decision", `${type} with ${labels.length} labels: ${listOf(labels, 5)}`],
    ["backend", provider ?? "your own code"],
  );
  return { contract, written: cases ? [contract, cases] : [contract], choices, todo: todo ? [todo] : [] };
}

function* datasetChoices({ header, quotes, rows_at, columns }: Draft["dataset"]): Generator<[string, string]> {
  if (header === false) yield ["header", "none; columns are named by number from 1"];
  if (quotes === false) yield ["quotes", 'none; " is an ordinary character'];
  if (rows_at !== undefined) yield ["rows", `the list ${quote(rows_at)}`];
  if (!columns) return;
  yield ["input", [columns.input].flat().map(quote).join(", ")];
  yield ["expected", quote(columns.expected)];
  if (columns.id !== undefined) yield ["id", quote(columns.id)];
}

/** The part of a draft that comes from the examples. */
type Description = Omit<Draft, "provider" | "settings"> & { headerLine?: number | undefined };

async function describeFile(paths: string[], dir: string, options: InitOptions): Promise<Description> {
  const stated = { header: options.header, quotes: options.quotes, rows_at: options.rowsAt };
  const { profile, roles, layout } = await readExamples(paths, options, stated);
  const { inputs, expected, id } = roles;
  // Predictions made elsewhere could not know an id that is a hash.
  const needsIds = options.provider !== "recorded" && !id;
  // A path or a position says nothing of what is decided.
  const usual = /^(expected|label|target|class|ideal|__expected\d*|\d+|.*\..*)$/.test(expected.name);
  return {
    headerLine: profile.headerLine,
    name: (!usual && expected.name.replace(/[^A-Za-z0-9]+/g, "_").replace(/^_|_$/g, "")) || "decision",
    description: `Which ${usual ? "label" : expected.name} fits this input?`,
    ...chooseDecision(labelsIn(expected), options.type),
    objectInput: inputs.length > 1 || inputs.some(({ nested }) => nested),
    dataset: {
      path: oneOrList(paths.map((path) => relative(dir, path).replaceAll(sep, "/"))),
      ...layout,
      columns: {
        input: oneOrList(inputs.map(({ name }) => name)),
        expected: expected.name,
        ...(id && id.name !== "id" && { id: id.name }),
      },
      ...(needsIds && { id_from: "input" }),
    },
  };
}

function oneOrList(items: string[]): string | string[] {
  return items.length === 1 ? itemAt(items, 0) : items;
}
