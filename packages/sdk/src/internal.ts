// Unstable: for DecGuard's own tools.
export { jsonSchemas } from "./json-schemas.js";
