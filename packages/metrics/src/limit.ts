/** A value this close to its limit holds: `1 - 0.07` is not 0.93. */
export const SLACK = 1e-12;
