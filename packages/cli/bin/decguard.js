#!/usr/bin/env node
// Node's own exit code for a crash is 1, which would read as a failed gate.
try {
  await import("../dist/bin.js");
} catch (error) {
  console.error(`error: decguard cannot start; is it installed and built? ${error.message}`);
  process.exitCode = 2;
}
