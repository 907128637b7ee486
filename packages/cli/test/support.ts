import { Readable } from "node:stream";
import { main } from "../src/main.js";

/** Runs a command line in this process. `process.test.ts` has what takes a process of its own. */
export async function cli(argv, { input = "", ...terminal } = {}) {
  const output = { stdout: [], stderr: [] };
  const code = await main(argv, {
    out: async (text) => void output.stdout.push(text),
    err: (text) => void output.stderr.push(text),
    stdin: () => Readable.from([Buffer.from(input)]),
    colour: false,
    signal: new AbortController().signal,
    ...terminal,
  });
  return { code, stdout: output.stdout.join(""), stderr: output.stderr.join("") };
}

export const json = async (argv, options) => JSON.parse((await cli([...argv, "-f", "json"], options)).stdout);
