import { Cli } from "clipanion";
import type { BaseCommand } from "./command.js";
import { COMMANDS } from "./commands/index.js";
import { errorText, UsageError } from "./errors.js";
import { commandHelp, flagNames, generalHelp, nameOf, synopsis } from "./help.js";
import type { Host } from "./host.js";
import { beforeSeparator, switchWithValue, unknownFlag } from "./mistyped.js";

const HELP_FLAGS = ["--help", "-h"];

/** Runs one command line and returns its exit code. */
export async function main(argv: string[], host: Host): Promise<number> {
  try {
    const text = helpText(argv);
    if (text !== undefined) {
      await host.out(text);
      return 0;
    }
    const command = await parse(argv);
    await host.watchSignals?.();
    const sdk = { ...(await import("@decguard/sdk")), ...(await import("@decguard/sdk/internal")) };
    host.scrubCrashesWith?.((text) => sdk.environmentScrubber()(text));
    // The watchdog was still starting, so it may have missed a signal that came meanwhile.
    host.signal.throwIfAborted();
    return await sdk.withFlagNames(argv, () => command.run(sdk, host));
  } catch (error) {
    // Whoever stopped the run has said why.
    if (!host.signal.aborted) host.err(errorText(error));
    return 2;
  }
}

function helpText(argv: string[]): string | undefined {
  const [word = "", topic] = argv;
  const helpFor = (name: string) => commandHelp(cliFor(name), commandNamed(name));
  if (word === "help" || HELP_FLAGS.includes(word)) return topic ? helpFor(topic) : generalHelp(COMMANDS);
  return beforeSeparator(argv).some((flag) => HELP_FLAGS.includes(flag)) ? helpFor(word) : undefined;
}

function commandNamed(name: string) {
  const command = COMMANDS.find((candidate) => nameOf(candidate) === name);
  if (command) return command;
  const problem = name === "" ? "name a command" : `unknown command "${name}"`;
  throw new UsageError(`${problem}; the commands are ${COMMANDS.map(nameOf).join(", ")}`);
}

/** Knowing just the one command, Clipanion has less to compile and no other to confuse it with. */
const cliFor = (name: string) => Cli.from([commandNamed(name)], { binaryName: "decguard", enableColors: false });

/** Clipanion's own `run` would print a usage error on standard output and exit with 1, which reads as a failed gate. */
async function parse(argv: string[]): Promise<BaseCommand> {
  const [name = ""] = argv;
  if (name.startsWith("-")) {
    const problem = (await unknownFlag([name], ["--help", "--version"])) ?? `unknown flag ${name}`;
    throw new UsageError(`${problem}\n  the command comes first, and then its flags; see decguard --help`);
  }
  const cli = cliFor(name);
  let problem = `it takes ${synopsis(cli, commandNamed(name))}`;
  try {
    const command = cli.process(withNegativeValues(argv));
    if (command instanceof commandNamed(name) && !command.help) return command;
  } catch (error) {
    // Only these of Clipanion's messages name the mistake. The others list every way to call the command.
    const specific =
      error instanceof Error && /^(Unsupported|Invalid|Not enough|Extraneous) .*?(?=\.?$)/m.exec(error.message);
    if (specific) problem = specific[0].replace(/^./, (first) => first.toLowerCase());
  }
  const known = [...flagNames(cli, commandNamed(name)), ...HELP_FLAGS];
  const mistyped = (await unknownFlag(argv, known)) ?? switchWithValue(argv, known);
  const help = `see decguard ${name} --help`;
  throw new UsageError(mistyped ? `${mistyped}\n  ${help}` : `${problem}; ${help}`);
}

/** Clipanion takes the `-3` of `--seed -3` for a flag, so it is given `--seed=-3`. */
function withNegativeValues(argv: string[]): string[] {
  const at = beforeSeparator(argv).findIndex(
    (word, index) => /^--[\w-]+$/.test(word) && /^-\.?\d/.test(argv[index + 1] ?? ""),
  );
  return at < 0 ? argv : withNegativeValues(argv.toSpliced(at, 2, `${argv[at]}=${argv[at + 1]}`));
}
