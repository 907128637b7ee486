export { jsDivergence, tvDistance } from "./distances.js";
export type { Interval } from "./intervals/interval.js";
export { wilsonInterval } from "./intervals/rates.js";
