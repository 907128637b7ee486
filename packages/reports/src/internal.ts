// Unstable: for DecGuard's own packages, which pin each other exactly.

export { jsonSchemaOf } from "./json-schema.js";
export { ALL_KINDS, findKind, kindOf } from "./kinds.js";
export { formatOf, type RunOutcome, renderTogether, textView } from "./render.js";
export { readJson } from "./store/read.js";
export { compactJson } from "./store/serialise.js";
export { checkWritable, writeWhole } from "./store/write.js";
export { verifyDocument } from "./verify/verify.js";
