import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";

/** Kept as environment data, which worker threads inherit and every loaded copy of this package shares. */
const RUNNING_COMMANDS = "decguard.runningCommands";

const COMMAND_LINE = "decguard.commandLine";

const runningCommands = () => Number(getEnvironmentData(RUNNING_COMMANDS) ?? 0);

/**
 * An option as its user writes it, for an error or a notice: `maxError` in code, and `--max-error` on the command
 * line. Give `flag` where it is not the option in kebab case. Text that a document stores must not use this, because
 * a document is the same whoever made it.
 */
export function optionName(option: string, flag = `--${option.replace(/[A-Z]/g, "-$&").toLowerCase()}`): string {
  return callerWords({ code: `\`${option}\``, commandLine: flag });
}

/** For advice that differs between the two in more than an option's name. */
export function callerWords({ code, commandLine }: { code: string; commandLine: string }): string {
  return runningCommands() > 0 ? commandLine : code;
}

/** The words after `decguard`, for advice that repeats the command. */
export function commandLine(): string[] {
  const words = getEnvironmentData(COMMAND_LINE);
  return Array.isArray(words) ? words : [];
}

/** Runs the command that these `words` of the command line ask for. Until it ends, messages name flags. */
export async function withFlagNames<Result>(words: string[], command: () => Promise<Result>): Promise<Result> {
  setEnvironmentData(COMMAND_LINE, words);
  setEnvironmentData(RUNNING_COMMANDS, runningCommands() + 1);
  try {
    return await command();
  } finally {
    setEnvironmentData(RUNNING_COMMANDS, runningCommands() - 1);
  }
}
