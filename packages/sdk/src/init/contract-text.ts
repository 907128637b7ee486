import type { DecisionType } from "@decguard/contracts";
import { isObject, LABELS_KEY, type Layout } from "@decguard/contracts/internal";
import { compactJson } from "@decguard/reports/internal";

export const SCHEMA_FILE = "decguard.schema.json";

export interface Draft {
  name: string;
  type: DecisionType;
  description: string;
  labels: string[];
  objectInput?: boolean;
  /** Undefined when the model is the user's own code, which a contract cannot name. */
  provider: string | undefined;
  settings: Record<string, unknown>;
  dataset: Layout & {
    path: string | string[];
    columns?: { input: string | string[]; expected: string; id?: string };
    id_from?: "input";
  };
}

/** Each built-in provider's starting settings, and what the user has yet to do for it. */
export const PROVIDERS = new Map<string, { settings: Draft["settings"]; todo: string }>([
  ["mock", { settings: {}, todo: "set backend to your model when you are ready; mock answers at random" }],
  ["http", { settings: { url: "http://localhost:8000/decide" }, todo: "set backend.url to your model's endpoint" }],
  [
    "recorded",
    {
      settings: { path: "predictions.csv" },
      todo: "write predictions.csv, with an id and a p_<label> column for each label",
    },
  ],
  ["openai", { settings: { model: "gpt-4o-mini", bearer_token_env: "OPENAI_API_KEY" }, todo: "export OPENAI_API_KEY" }],
  [
    "systemone",
    {
      settings: {
        url: "https://api.typesafe.ai/v1/systemone",
        model: "jev-1.13.0",
        bearer_token_env: "TYPESAFE_API_KEY",
      },
      todo: "export TYPESAFE_API_KEY",
    },
  ],
]);

/** Text that YAML, in any version, reads back as the same text. */
function scalar(text: string): string {
  const plain = /^[A-Za-z_][\w./-]*$/.test(text) && !/^(null|true|false|yes|no|on|off|y|n)$/i.test(text);
  return plain ? text : compactJson(text);
}

function flow(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flow).join(", ")}]`;
  if (!isObject(value)) return typeof value === "string" ? scalar(value) : String(value);
  return `{ ${Object.entries(value)
    .map(([key, member]) => `${scalar(key)}: ${flow(member)}`)
    .join(", ")} }`;
}

/** The keys of a section, each on one line unless it is a long list. */
function keys(section: object): string {
  const entries = Object.entries(section).filter(([, value]) => value !== undefined);
  const lines = entries.flatMap(([key, value]) =>
    Array.isArray(value) && flow(value).length > 70
      ? [`  ${key}:`, ...value.map((item) => `    - ${flow(item)}`)]
      : `  ${key}: ${flow(value)}`,
  );
  return lines.join("\n");
}

/** The parts of the contract that come from the draft, to be checked before anything is written. */
export function contractOf({ name, type, description, labels, provider, settings, dataset }: Draft) {
  const decision = { name, type, description, [LABELS_KEY[type]]: labels };
  const backend = provider === undefined ? undefined : { provider, ...settings };
  return { schema_version: "0.1", decision, backend, dataset };
}

const ORDER = { choice: "", noul: " The positive label comes first.", score: " Levels go from lowest to highest." };

export function contractText(draft: Draft): string {
  const { decision, backend, dataset } = contractOf(draft);
  const model = backend
    ? `# The model: http, openai, systemone, recorded, mock or an installed plugin.\nbackend:\n${keys(backend)}`
    : "# The model is your own code. A contract cannot name it: give --module or --command.";
  // A classifier of one's own has fixed labels, and would fail on every one that is reworded.
  const labelFormat = backend ? "  label_format: { max_flip_rate: 0.05, level: warning }\n" : "";
  return `# yaml-language-server: $schema=./${SCHEMA_FILE}
schema_version: "0.1"

# The type is choice, noul (yes/no) or score (ordered levels).${ORDER[draft.type]}
decision:
${keys(decision)}

${model}

dataset:
${keys(dataset)}

# A broken warning exits with 0. Rename this to requirements, and it fails the build.
warnings:
  min_accuracy: 0.8

# Changes that should not move the answer, for decguard test --all.
properties:
${labelFormat}  ${draft.objectInput ? "key_order" : "whitespace"}: { max_flip_rate: 0.05, level: warning }
`;
}
