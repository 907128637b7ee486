// Unstable: for DecGuard's own tools.
export { withFlagNames } from "@decguard/contracts/internal";
export { jsonSchemas } from "./json-schemas.js";
