import type { Calibration } from "./calibrate.js";

export const ACTIONS = ["accept", "abstain", "fallback", "human_review"] as const;
export type Action = (typeof ACTIONS)[number];

/** Every condition that is given must hold. */
export interface RouteCondition {
  /** The selected label's probability is at least this. */
  readonly confidence_gte?: number;
  /** The selected label is one of these. */
  readonly selected_in?: readonly string[];
  /** The selected label's probability is at least this much above every other label's. */
  readonly margin_gte?: number;
  /** Each of these labels has at least its probability, whichever label is selected. */
  readonly probability_gte?: Readonly<Partial<Record<string, number>>>;
}

export interface RouteSpec {
  readonly when?: RouteCondition;
  /** An `Action`. It is typed as text so that an imported JSON file fits; `createPolicy` checks it. */
  readonly action: string;
  /** The backend that a `fallback` names. */
  readonly backend?: string;
}

/** What `decguard export` writes. A parsed contract fits too. */
export interface PolicySpec<Label extends string = string> {
  readonly policy_version?: string;
  readonly decision: {
    readonly name: string;
    readonly type: string;
    readonly options?: readonly Label[];
    readonly labels?: readonly Label[];
    readonly levels?: readonly Label[];
    /** For `noul`: the first label is selected when its probability is at least this. Default the likelier label. */
    readonly threshold?: number;
    /** The question that was tested, from `export --with-question`. Routing does not read it. */
    readonly description?: string;
    /** Label → what it means, from `export --with-question`. */
    readonly descriptions?: Readonly<Record<string, string>>;
  };
  readonly policy?: {
    readonly routes: readonly RouteSpec[];
    /** The routes for the fallback's answer. */
    readonly after_fallback?: readonly RouteSpec[];
  };
  /** By backend name. */
  readonly calibration?: Readonly<Record<string, Calibration>>;
  /** The backend that is asked first, whose calibration `policy.routes` use. Default "default". */
  readonly first_backend?: string;
  readonly evaluation?: { readonly probability_tolerance?: number };
}
