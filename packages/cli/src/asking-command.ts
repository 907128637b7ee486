import type { CodeOptions } from "@decguard/sdk";
import { Option } from "clipanion";
import { DocumentCommand } from "./command.js";
import { choiceFlag, numberFlag, onlyOnce } from "./flags.js";

/** A command that asks a model, which may be the user's own code. */
export abstract class AskingCommand extends DocumentCommand {
  module = Option.Array("--module", { description: "Ask this JavaScript or TypeScript module, written FILE[#export]" });
  command = Option.Array("--command", { description: "Ask this shell command, one line of JSON at a time" });
  workers = Option.String("--workers", { description: "Threads for --module, or processes for --command" });
  answers = Option.String("--answers", {
    description: "What --module or --command gives: distribution (default), confidence or label",
  });

  protected codeOptions(): CodeOptions {
    const { answers } = this;
    return {
      module: onlyOnce("--module", this.module),
      command: onlyOnce("--command", this.command),
      workers: numberFlag("--workers", this.workers),
      answers:
        answers === undefined ? undefined : choiceFlag("--answers", answers, ["distribution", "confidence", "label"]),
    };
  }
}
