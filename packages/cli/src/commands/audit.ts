import type { AuditOptions, DocumentOptions } from "@decguard/sdk";
import { Command, Option } from "clipanion";
import { AskingCommand } from "../asking-command.js";
import type { Sdk } from "../command.js";
import { showCount } from "../dry-run.js";
import { choiceFlag, numberFlag, onlyOnce } from "../flags.js";
import type { Host } from "../host.js";

const TASKS = ["binary", "multiclass", "regression"] as const;

export class AuditCommand extends AskingCommand {
  static override paths = [["audit"]];
  static override usage = Command.Usage({
    category: "Test a model",
    description: "Run the fairness, compliance, security and validation checks on any model's predictions",
    examples: [
      [
        "Audit a classifier",
        "$0 audit scored.csv --target repaid --prediction p_repaid --positive yes --protected sex",
      ],
      ["Keep the options in a file", "$0 audit scored.csv --config audit.yaml --only fairness"],
      ["Ask the model itself", "$0 audit policies.csv --target cost --protected sex --module premium.js"],
    ],
  });

  table = Option.String();
  target = Option.String("--target", { description: "The column that holds the truth, if it is known" });
  prediction = Option.String("--prediction", { description: "The column that holds a label, a number or P(positive)" });
  champion = Option.Array("--champion", { description: "The column that holds the predictions of the model in use" });
  expectedLoss = Option.String("--expected-loss", { description: "The column that holds each row's expected loss" });
  attributions = Option.String("--attributions", {
    description: "How the columns of each feature's contribution begin, such as shap_",
  });
  task = Option.String("--task", { description: `${TASKS.join(", ")}; default inferred from the target` });
  positive = Option.String("--positive", { description: "The positive label of a binary target" });
  threshold = Option.String("--threshold", {
    description: "Where P(positive) or a score is cut. Default the --config's threshold, or else 0.5",
  });
  protected = Option.Array("--protected", { description: "A column whose groups are compared (repeats)" });
  favourable = Option.Array("--favourable", { description: "A label that is good for the person concerned (repeats)" });
  weight = Option.String("--weight", { description: "The column that holds each row's weight" });
  ignore = Option.Array("--ignore", { description: "A column that is no feature (repeats)" });
  categorical = Option.Array("--categorical", { description: "A feature whose numbers are codes (repeats)" });
  reference = Option.Array("--reference", { description: "The training data, to look for overlap and drift" });
  modelCard = Option.String("--model-card", { description: "A YAML or JSON model card" });
  only = Option.Array("--only", { description: "Run only this check or category (repeats)" });
  config = Option.Array("--config", { description: "A file with an audit section; flags win over it" });
  seed = Option.String("--seed", { description: "Seed for the rows that a live model is tried on" });
  maxCalls = Option.String("--max-calls", { description: "Make at most this many model calls, or refuse to start" });
  dryRun = Option.Boolean("--dry-run", false, { description: "Count the model calls, and make none" });

  make(sdk: Sdk, options: DocumentOptions) {
    return sdk.runAudit(this.table, { ...options, ...this.#options() });
  }

  override async run(sdk: Sdk, host: Host): Promise<number> {
    if (!this.dryRun) return super.run(sdk, host);
    const calls = await sdk.countAuditCalls(this.table, { ...this.#options(), signal: host.signal });
    await showCount(calls, host, this.format, { cases: "the rows" });
    return 0;
  }

  #options(): AuditOptions {
    return {
      ...this.codeOptions(),
      seed: numberFlag("--seed", this.seed),
      maxCalls: numberFlag("--max-calls", this.maxCalls),
      target: this.target,
      prediction: this.prediction,
      champion: onlyOnce("--champion", this.champion),
      expectedLoss: this.expectedLoss,
      attributions: this.attributions,
      positive: this.positive,
      favourable: this.favourable,
      weight: this.weight,
      ignore: this.ignore,
      categorical: this.categorical,
      reference: onlyOnce("--reference", this.reference),
      modelCard: this.modelCard,
      only: this.only,
      config: onlyOnce("--config", this.config),
      protected: this.protected,
      task: this.task === undefined ? undefined : choiceFlag("--task", this.task, TASKS),
      threshold: numberFlag("--threshold", this.threshold),
    };
  }
}
