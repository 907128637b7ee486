import { scriptsOf } from "@decguard/backends/internal";
import { listOf, optionName } from "@decguard/contracts/internal";
import type { TestOptions } from "./options.js";

/** Answers on record are trusted as far as the code is seen to be the same, so the user is told how far that is. */
export function noteResumedCode({ module, command, onNotice }: TestOptions): void {
  const compared = command === undefined ? module && `the text of ${module}` : comparedOf(command);
  if (!compared) return;
  const unseen = "other code, weights and the environment are not compared, so start afresh if one has changed";
  onNotice?.(`${optionName("resume")} compares ${compared}; ${unseen}`);
}

function comparedOf(command: string): string {
  const paths = scriptsOf(command).map(({ path }) => path);
  if (paths.length === 0) return "only the command's words, as no script was found in them";
  return `the command and the text of ${listOf(paths)}`;
}
