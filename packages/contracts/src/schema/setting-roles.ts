import type { ParsedContract } from "./contract.js";
import type { DatasetOptions } from "./dataset.js";
import type { PropertySettings } from "./properties.js";
import type { RegressionGates } from "./regression.js";

/** What a setting does. The first two may change after a run. Each of the others shapes some of its evidence. */
export type Role =
  /** Says how evidence is judged. */
  | "judgement"
  /** Says how fast or how thoroughly the work is done, and changes no verdict. */
  | "effort"
  /** Says which decision it is. */
  | "decision"
  /** Words the question. */
  | "question"
  /** Chooses the model. */
  | "model"
  /** Chooses the cases, or says how they are read. */
  | "cases"
  /** Says which replies count as answers. */
  | "admission"
  /** Fixes what is drawn at random. */
  | "seed"
  /** Says which changed requests are sent, and how often. */
  | "pairs"
  /** Is shown to the checks of an audit, of which some cannot run again without the model. */
  | "context"
  /** Says how the records of a log are read and counted. */
  | "tallies";

type KeysOfAny<Union> = Union extends unknown ? keyof Union : never;

/** Where a section's type is not simply the map of its settings. Every property's settings share one list. */
interface SectionKeys {
  dataset: keyof DatasetOptions;
  properties: KeysOfAny<PropertySettings>;
  regression: Exclude<keyof ParsedContract["regression"], keyof RegressionGates>;
}

/** These have one role throughout, whatever their keys. */
type Uniform = "schema_version" | "calibration" | "policy" | `${"" | "segment_"}${"requirements" | "warnings"}`;

/** A provider's own settings are not known here. They choose the model, unless `SERVICE_ROLES` says otherwise. */
type Open = "backend" | "backends";

/** `extends` is gone from a contract that has been loaded. */
type Section = Exclude<keyof ParsedContract, Uniform | Open | "extends">;

type KeyOf<Name extends Section> = Name extends keyof SectionKeys
  ? SectionKeys[Name]
  : keyof NonNullable<ParsedContract[Name]>;

/** The role of every setting. A key that is added to the contract does not compile until it stands here. */
const ROLES: Record<Uniform | Open, Role> & { [Name in Section]: Record<KeyOf<Name>, Role> } = {
  schema_version: "judgement",
  decision: {
    name: "decision",
    type: "decision",
    options: "decision",
    labels: "decision",
    levels: "decision",
    description: "question",
    descriptions: "question",
    threshold: "judgement",
  },
  backend: "model",
  backends: "model",
  calibration: "judgement",
  dataset: {
    path: "cases",
    header: "cases",
    quotes: "cases",
    rows_at: "cases",
    columns: "cases",
    id_from: "cases",
  },
  evaluation: {
    probability_tolerance: "admission",
    timeout_s: "admission",
    max_concurrency: "effort",
    max_requests_per_s: "effort",
    confidence_threshold: "judgement",
    calibration_bins: "judgement",
    segment_by: "judgement",
    min_segment_size: "judgement",
    min_evidence: "judgement",
    confidence_level: "judgement",
    on_uncertain: "judgement",
  },
  requirements: "judgement",
  warnings: "judgement",
  segment_requirements: "judgement",
  segment_warnings: "judgement",
  properties: {
    enabled: "judgement",
    level: "judgement",
    max_tv_distance: "judgement",
    max_js_divergence: "judgement",
    max_abs_delta: "judgement",
    max_confidence_delta: "judgement",
    max_level_decrease: "judgement",
    max_target_gain: "judgement",
    max_violation_rate: "judgement",
    max_flip_rate: "judgement",
    direction: "judgement",
    label: "judgement",
    samples: "pairs",
    styles: "pairs",
    aliases: "pairs",
    fragments: "pairs",
    insertions: "pairs",
    repeats: "pairs",
    edits: "pairs",
    source: "pairs",
    rewrites: "pairs",
    field: "pairs",
    fields: "pairs",
    deltas: "pairs",
    epsilon: "pairs",
    terms: "pairs",
    templates: "pairs",
  },
  fuzz: {
    seed: "seed",
    text_field: "pairs",
    confirm_repeats: "pairs",
    minimize: "effort",
    max_minimize_calls: "effort",
    max_minimized: "effort",
  },
  regression: {
    segment_by: "judgement",
    min_segment_size: "judgement",
    warnings: "judgement",
  },
  production: {
    segments: "tallies",
    features: "tallies",
    window: "tallies",
    columns: "tallies",
    timezone: "tallies",
    ignore_fields: "tallies",
    other_decisions: "tallies",
    answers: "tallies",
    max_bad_record_rate: "judgement",
    on_change: "judgement",
    min_segment_size: "judgement",
    requirements: "judgement",
    warnings: "judgement",
    segment_requirements: "judgement",
    segment_warnings: "judgement",
  },
  policy: "judgement",
  audit: {
    protected: "context",
    groups: "context",
    favourable: "context",
    reference: "context",
    model_card: "context",
    positive: "context",
    threshold: "judgement",
    min_group_size: "judgement",
    intersectional: "judgement",
    include_plugins: "judgement",
    require: "judgement",
    accepted: "judgement",
    checks: "judgement",
    only: "judgement",
    target: "cases",
    prediction: "cases",
    champion: "cases",
    expected_loss: "cases",
    attributions: "cases",
    task: "cases",
    weight: "context",
    ignore: "cases",
    categorical: "context",
  },
};

/** The settings of a backend or a paraphraser that say how its model is reached, and not which model it is. */
const SERVICE_ROLES: Record<string, Role> = {
  timeout_s: "admission",
  workers: "effort",
  max_retries: "effort",
  retry_backoff_s: "effort",
  health_url: "effort",
  bearer_token_env: "effort",
  api_key_env: "effort",
};

/** Those of a section's `settings` that have this role. For `properties`, they are the settings of one property. */
export function settingsFor(role: Role, section: Section | "backend", settings: object = {}): Record<string, unknown> {
  const roles = new Map<string, Role>(Object.entries(section === "backend" ? SERVICE_ROLES : ROLES[section]));
  const otherwise = section === "backend" ? ROLES.backend : "judgement";
  const entries = Object.entries(settings).filter(([key]) => (roles.get(key) ?? otherwise) === role);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
