// Unstable: for DecGuard's own packages, which pin each other exactly.
export { SLACK } from "./limit.js";
