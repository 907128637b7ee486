import { createRequire } from "node:module";
import { Cli, type CommandClass } from "clipanion";
import type { BaseCommand } from "./command.js";
import { COMMANDS } from "./commands/index.js";
import { errorText, UsageError } from "./errors.js";
import type { Host } from "./host.js";

const FOOTER = "Exit codes: 0 the contract holds, 1 the model broke it, 2 it could not be evaluated.\n";

/** Runs one command line and returns its exit code. */
export async function main(argv: string[], host: Host): Promise<number> {
  try {
    const cli = Cli.from(COMMANDS, { binaryName: "decguard", binaryLabel: "DecGuard", enableColors: host.colour });
    const [word, ...rest] = argv;
    if (word === "--version" || word === "-V") {
      await host.out(`${createRequire(import.meta.url)("../package.json").version}\n`);
      return 0;
    }
    if (word === undefined) throw new UsageError("name a command; decguard --help lists them");
    if (word === "--help" || word === "-h" || word === "help") {
      await host.out(`${cli.usage(rest[0] ? commandNamed(rest[0]) : null, { detailed: true })}\n${FOOTER}`);
      return 0;
    }
    const command = parse(cli, commandNamed(word), argv);
    if (!command) {
      await host.out(`${cli.usage(commandNamed(word), { detailed: true })}\n${FOOTER}`);
      return 0;
    }
    // The SDK takes most of the start-up time, so help and usage errors do without it.
    return await command.run(await import("@decguard/sdk"), host);
  } catch (error) {
    // Whoever stopped the run has said why.
    if (!host.signal.aborted) host.err(errorText(error));
    return 2;
  }
}

const nameOf = (command: CommandClass) => command.paths?.[0]?.[0];

function commandNamed(name: string) {
  const command = COMMANDS.find((candidate) => nameOf(candidate) === name);
  if (command) return command;
  throw new UsageError(`unknown command "${name}"; the commands are ${COMMANDS.map(nameOf).join(", ")}`);
}

/**
 * The command with its options filled in, or nothing if help was asked for. Clipanion's own `run` would print a usage
 * error on standard output and exit with 1.
 */
function parse(cli: Cli, expected: new () => BaseCommand, argv: string[]): BaseCommand | undefined {
  const options = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  if (options.includes("--help") || options.includes("-h")) return undefined;
  let problem = "these arguments do not fit";
  try {
    const command = cli.process(argv);
    if (command instanceof expected && !command.help) return command;
  } catch (error) {
    if (error instanceof Error) problem = error.message.replace(/\.?\n.*/s, "").replace(/^./, (c) => c.toLowerCase());
  }
  throw new UsageError(`${problem}; see decguard ${argv[0]} --help`);
}
