import { dirname, resolve } from "node:path";
import type { Check } from "@decguard/audit";
import { openSuite, readAuditTable, reviewAudit } from "@decguard/audit/internal";
import { DecGuardError } from "@decguard/contracts";
import {
  type AuditConfig,
  auditSchema,
  defaultAuditThreshold,
  formatPath,
  type Issue,
  loadAuditSettings,
  optionName,
  parseWith,
  pathFrom,
} from "@decguard/contracts/internal";
import { judgeAudit } from "@decguard/judge/internal";
import type { AuditReport } from "@decguard/reports";
import { checkOutputs, save, stamp } from "../files/output.js";
import { checkCodeOptions, namesCode } from "../model/own-code.js";
import { anyValue, checkOptions, type OptionSchema } from "../option-schema.js";
import { DOCUMENT_OPTIONS, type DocumentOptions } from "../options.js";
import type { CallCount } from "../test-run/calls.js";
import { LIVE_OPTIONS, type LiveAuditOptions, withAuditModel } from "./audit-model.js";

/** Each option wins over the same key of `config`. */
export interface AuditOptions extends DocumentOptions, LiveAuditOptions {
  /** The path of any YAML or JSON file with an `audit` section. Default none. */
  config?: string;
  /** The column that holds the truth. Without one, the checks that need it are skipped. */
  target?: string;
  /** The column that holds a label, a number, or P(positive). Required, here or in `config`, unless a model is asked. */
  prediction?: string;
  /** The column that holds the predictions of the model in use, in the form of `prediction`. Default none. */
  champion?: string;
  /** The column that holds each row's expected loss, which a predicted price is held against. Default none. */
  expectedLoss?: string;
  /** How the names of the columns of each feature's contribution begin, such as `shap_`. Default none. */
  attributions?: string;
  /** Default the type of the decision in `config`, or else inferred from the target. */
  task?: "binary" | "multiclass" | "regression";
  /** The positive label of a binary target. Default inferred from the prediction's name, the decision in `config` and the labels. */
  positive?: string;
  /** Where P(positive), or a score of another kind, is cut. Default the `decision.threshold` of `config`, or else 0.5. */
  threshold?: number;
  /** The columns whose groups are compared. Default none. */
  protected?: readonly string[];
  /** One or more labels that are good for the person concerned. Default the positive one of a binary task. */
  favourable?: readonly string[];
  /** The column that holds each row's weight. By default rows weigh the same. */
  weight?: string;
  /** Columns that are no features. Default none. */
  ignore?: readonly string[];
  /** Features whose numbers are codes, and not amounts. Default none. */
  categorical?: readonly string[];
  /** The path of the training data, to look for overlap and drift. Default none. */
  reference?: string;
  /** The path of a YAML or JSON model card. Default none. */
  modelCard?: string;
  /** Runs just these checks or categories. Default all. */
  only?: readonly string[];
  /** Checks to run beside the standard ones and the plugins. Default none. */
  checks?: readonly Check[];
}

const AUDIT_OPTIONS: OptionSchema<AuditOptions> = {
  config: anyValue,
  target: anyValue,
  prediction: anyValue,
  champion: anyValue,
  expectedLoss: anyValue,
  attributions: anyValue,
  task: anyValue,
  positive: anyValue,
  threshold: anyValue,
  protected: anyValue,
  favourable: anyValue,
  weight: anyValue,
  ignore: anyValue,
  categorical: anyValue,
  reference: anyValue,
  modelCard: anyValue,
  only: anyValue,
  checks: anyValue,
  ...LIVE_OPTIONS,
  ...DOCUMENT_OPTIONS,
};

/** Reads the settings and the table, and throws whatever can be found without a model. */
async function openAudit(table: string, options: AuditOptions) {
  checkOptions(options, AUDIT_OPTIONS);
  checkCodeOptions(options);
  const { config, checks, signal, onNotice } = options;
  const baseDir = config === undefined ? (options.baseDir ?? ".") : dirname(config);
  const owners = { audit: (settings: AuditReport["audit"]) => reviewAudit(settings, { baseDir, checks }) };
  const loaded: Partial<AuditConfig> = config === undefined ? {} : await loadAuditSettings(config, owners);
  const {
    cutBy: decisionCut,
    decision,
    minEvidence,
    tolerance,
    wording,
    callLimits,
    extended = [],
    statesThreshold: isStated,
    ...configured
  } = loaded;
  const statesThreshold = isStated || options.threshold !== undefined;
  const cutBy = options.threshold === undefined ? decisionCut : undefined;

  // A path from the configuration is relative to it, and one from an option to the working folder.
  const fromConfig = (path?: string) => path && pathFrom(baseDir, path);
  const given = {
    target: options.target,
    prediction: options.prediction,
    champion: options.champion,
    expected_loss: options.expectedLoss,
    attributions: options.attributions,
    task: options.task,
    positive: options.positive,
    threshold: options.threshold,
    favourable: options.favourable,
    weight: options.weight,
    ignore: options.ignore,
    categorical: options.categorical,
    only: options.only,
    protected: options.protected,
    reference: options.reference ?? fromConfig(configured.reference),
    model_card: options.modelCard ?? fromConfig(configured.model_card),
  };
  const overrides = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const { value: audit, issues } = parseWith(auditSchema, { ...configured, ...overrides });
  if (issues) throw new DecGuardError("usage", issues.map(optionProblem).join("\n  "));

  await checkOutputs(options, [table, config, ...extended, audit.reference, audit.model_card]);
  const beside = { cutBy, decision, statesThreshold, tolerance, wording, callLimits };
  const read = await readAuditTable(table, { ...audit, ...beside, asksModel: namesCode(options) }, ".", onNotice);
  // Only now is it known which label the table's scores are of.
  if (cutBy) audit.threshold = defaultAuditThreshold(cutBy, read.labels[0]);
  const suite = await openSuite({ ...audit, ...beside }, { baseDir: resolve(baseDir), checks, signal, onNotice });
  return { read, audit, suite, minEvidence };
}

type OpenAudit = Awaited<ReturnType<typeof openAudit>>;

/** Runs the suite, having asked the model if there is one. */
async function gather({ read, suite }: OpenAudit, options: AuditOptions) {
  if (!namesCode(options)) return { ...(await suite.run(read.context)), model: undefined };
  return withAuditModel(read, suite.standardSettings, options, async ({ ask, finish }) => {
    const found = await ask();
    const { findings } = await suite.run(found.context, { live: found.live });
    return { findings, model: await finish(found) };
  });
}

/** `decguard audit --dry-run`: counts the calls that `runAudit` would make with these options, and makes none. */
export async function countAuditCalls(table: string, options: AuditOptions = {}): Promise<CallCount> {
  const { read, suite } = await openAudit(table, options);
  const none = { cases: 0, pairs: 0, repeats: 0, shrinking: 0, paraphraser: 0, most: 0 };
  if (!namesCode(options)) return none;
  return withAuditModel(read, suite.standardSettings, options, async ({ plan: { rows, changed }, offersModel }) => ({
    ...none,
    cases: rows.length,
    ...(changed.length > 0 && { audit: changed.length }),
    most: rows.length + changed.length,
    ...(offersModel && suite.customNames.length > 0 && { checks: suite.customNames }),
  }));
}

/** `decguard audit`: the model gate on a table of any model's predictions, or on a live model's answers to it. */
export async function runAudit(table: string, options: AuditOptions = {}): Promise<AuditReport> {
  const opened = await openAudit(table, options);
  const { read, audit, minEvidence } = opened;
  const { findings, model } = await gather(opened, options);
  const report = judgeAudit({
    audit_version: "1",
    ...stamp(options),
    task: read.task,
    task_inferred: read.taskInferred,
    labels: [...read.labels],
    dataset: { path: table, hash: read.hash, n_rows: read.rows },
    reference: hashed(audit.reference, read.referenceHash),
    model_card: hashed(audit.model_card, read.modelCardHash),
    other_outputs: read.otherOutputs.length > 0 ? read.otherOutputs : undefined,
    model,
    audit,
    evaluation: minEvidence === undefined ? undefined : { min_evidence: minEvidence },
    findings: [...findings],
  });
  return save(report, options);
}

const hashed = (path?: string, hash?: string) => (path && hash ? { path, hash } : undefined);

function optionProblem({ path, message }: Issue): string {
  const key = formatPath(path);
  const option = key.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
  return `${optionName(option, `--${key.replaceAll("_", "-")}`)}: ${message}`;
}
