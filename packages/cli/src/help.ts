import type { Cli, CommandClass } from "clipanion";
import { fieldLines } from "./lines.js";

const EXIT_CODES = "Exit codes: 0 the contract holds, 1 the model broke it, 2 it could not be evaluated.\n";

/** What to call each flag's value. A flag that is not listed gets `VALUE`, which a test refuses. */
const PLACEHOLDERS = {
  N: /^--(workers|max-concurrency|max-calls|sample|size|spot-check|seed|review-exit-code)$/,
  SHARE: /^--(max-error|min-recall|confidence-level|threshold)$/,
  AMOUNT: /^--max-cost$/,
  FILE: /^--(output|dataset|contract|baseline|outcomes|from|save-(failures|cases)|reference|model-card|config|module)$/,
  DIR: /^--cache$/,
  TEXT: /^--cache-key$/,
  COMMAND: /^--command$/,
  FORM: /^--answers$/,
  LIST: /^--rows-at$/,
  NAME: /^--(backend|property|provider|only)$/,
  COLUMN: /^--(input|expected|target|prediction|champion|expected-loss|protected|ignore|categorical|weight)$/,
  PREFIX: /^--attributions$/,
  LABEL: /^--(label|positive|favourable|selected-in)$/,
  KEY: /^--segment-by$/,
  TIME: /^--(since|until)$/,
  ID: /^--id$/,
  "I/N": /^--shard$/,
  FORMAT: /^--format$/,
  TYPE: /^--(type|task)$/,
};

/** Clipanion makes these fields optional. Every command here has them. */
function factsOf({ name: className, paths, usage }: CommandClass) {
  const name = paths?.[0]?.[0];
  if (!name || !usage?.category || !usage.description) throw new Error(`${className} lacks its path or its usage`);
  return { name, category: usage.category, description: usage.description };
}

export const nameOf = (command: CommandClass) => factsOf(command).name;

export function generalHelp(commands: readonly CommandClass[]): string {
  const facts = commands.map(factsOf);
  const categories = [...new Set(facts.map(({ category }) => category))];
  const lists = categories.map((category) => {
    const members = facts.filter((command) => command.category === category);
    const rows = members.map(({ name, description }) => [name.padEnd(9), description]);
    return fieldLines(category, rows);
  });
  return [
    "DecGuard tells you whether a decision model can be trusted.\n",
    fieldLines("Usage", [["decguard COMMAND [options]"], ["decguard COMMAND --help"], ["decguard --version"]]),
    ...lists,
    fieldLines("Example", [["decguard init --from tickets.csv && decguard test"]]),
    EXIT_CODES,
  ].join("\n");
}

function definitionOf(cli: Cli, command: CommandClass) {
  const found = cli.definitions().find(({ path }) => path === `decguard ${nameOf(command)}`);
  if (!found) throw new Error(`Clipanion does not know the command ${nameOf(command)}`);
  const flags = found.options.map(({ definition, description = "", required }) => {
    const [names = "", takesValue] = definition.split(" ");
    const long = names.slice(names.indexOf("--"));
    const value = Object.entries(PLACEHOLDERS).find(([, flag]) => flag.test(long))?.[0] ?? "VALUE";
    const short = names === long ? "    " : `${names.slice(0, 2)}, `;
    const spellings = [...names.split(","), ...(takesValue ? [] : [long.replace("--", "--no-")])];
    return { short, flag: takesValue ? `${long} ${value}` : long, spellings, description, required };
  });
  // Clipanion does not name a list that may be empty. Here every such list is of contracts.
  const usage = found.usage.replace(/(?<!>) \.\.\.$/, " [contract ...]");
  return { usage, examples: found.examples ?? [], flags };
}

/** Every name by which the command takes a flag. One that takes no value also has a `--no-` form. */
export function flagNames(cli: Cli, command: CommandClass): string[] {
  return definitionOf(cli, command).flags.flatMap(({ spellings }) => spellings);
}

/** `decguard check [CONTRACT] --dataset FILE [options]` */
export function synopsis(cli: Cli, command: CommandClass): string {
  const { usage, flags } = definitionOf(cli, command);
  return [
    usage.replace(/<(\w+)>|(?<=\[)\w+/g, (word, name) => (name ?? word).toUpperCase()),
    ...flags.filter(({ required }) => required).map(({ flag }) => flag),
    ...(flags.length > 0 ? ["[options]"] : []),
  ].join(" ");
}

export function commandHelp(cli: Cli, command: CommandClass): string {
  const { usage, flags, examples } = definitionOf(cli, command);
  const options = flags.map(({ short, flag, description }) => [short + flag, description]);
  return [
    `${factsOf(command).description}.\n`,
    fieldLines("Usage", [
      [synopsis(cli, command)],
      ...(usage.includes("[contract") ? [["CONTRACT defaults to decguard.yaml."]] : []),
    ]),
    ...(flags.length > 0 ? [fieldLines("Options", options)] : []),
    fieldLines(
      "Examples",
      examples.flatMap(([purpose, line]) => [[`# ${purpose.replace(/\s+/g, " ").trim()}`], [line]]),
    ),
    EXIT_CODES,
  ].join("\n");
}
