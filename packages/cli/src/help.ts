import type { Cli, CommandClass } from "clipanion";
import { fieldLines } from "./fields.js";

const EXIT_CODES = "Exit codes: 0 the contract holds, 1 the model broke it, 2 it could not be evaluated.\n";

/** What to call each flag's value. Any other is a number. */
const VALUES = {
  FILE: /^--(output|dataset|contract|baseline|outcomes|from|save-failures|reference|model-card|config)$/,
  NAME: /^--(backend|property|provider|only)$/,
  COLUMN: /^--(input|expected|target|prediction|protected|weight)$/,
  LABEL: /^--(positive|favourable|selected-in)$/,
  KEY: /^--segment-by$/,
  TIME: /^--(since|until)$/,
  ID: /^--id$/,
  "I/N": /^--shard$/,
  FORMAT: /^--format$/,
  TYPE: /^--(type|task)$/,
};

export const nameOf = (command: CommandClass) => command.paths?.[0]?.[0] ?? "";

export function generalHelp(commands: readonly CommandClass[]): string {
  const categories = [...new Set(commands.map(({ usage }) => usage?.category))];
  const lists = categories.map((category) => {
    const members = commands.filter(({ usage }) => usage?.category === category);
    return fieldLines(
      category ?? "",
      members.map((command) => [nameOf(command).padEnd(9), command.usage?.description ?? ""]),
    );
  });
  return [
    "DecGuard tells you whether a decision model can be trusted.\n",
    fieldLines("Usage", [["decguard COMMAND [options]"], ["decguard COMMAND --help"], ["decguard --version"]]),
    ...lists,
    fieldLines("Example", [["decguard init --from tickets.csv && decguard test"]]),
    EXIT_CODES,
  ].join("\n");
}

export function commandHelp(cli: Cli, command: CommandClass): string {
  const definition = cli.definitions().find(({ path }) => path === `decguard ${nameOf(command)}`);
  const { usage = "", options = [], examples = [] } = definition ?? {};
  const flags = options.map(({ definition, description = "", required }) => {
    const [names = "", value] = definition.split(" ");
    const long = names.slice(names.indexOf("--"));
    const valueName = Object.entries(VALUES).find(([, flag]) => flag.test(long))?.[0] ?? "N";
    const flag = `${names === long ? "    " : `${names.slice(0, 2)}, `}${long}${value ? ` ${valueName}` : ""}`;
    return [flag, required ? `${description}; required` : description];
  });
  const operands = usage.replace(/<(\w+)>|(?<=\[)\w+/g, (word, name) => (name ?? word).toUpperCase());
  return [
    `${command.usage?.description}.\n`,
    fieldLines("Usage", [
      [flags.length > 0 ? `${operands} [options]` : operands],
      ...(usage.includes("[contract]") ? [["CONTRACT defaults to decguard.yaml."]] : []),
    ]),
    ...(flags.length > 0 ? [fieldLines("Options", flags)] : []),
    fieldLines(
      "Examples",
      examples.flatMap(([purpose, line]) => [[`# ${purpose.replace(/\s+/g, " ").trim()}`], [line]]),
    ),
    EXIT_CODES,
  ].join("\n");
}
