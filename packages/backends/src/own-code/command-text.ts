import { existsSync, readFileSync, statSync } from "node:fs";
import { isSecretName, type Scrub, scrubber } from "../redact.js";
import { isCredentialName } from "../transport/url-rules.js";
import { sourceHash } from "./source-hash.js";

/** One word of a shell command, with its quotes. */
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"';|<>()])+/g;

const unquoted = (word: string) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");

const namesSecret = (name: string) => isCredentialName(name) || /[-_](key|pass|pwd)$/i.test(name);

/** `--api-key-file` and `--token-env` say where a secret is, and so does `$TOKEN`. */
const isReference = (name: string, value: string) => /[-_](file|path|env)$/i.test(name) || /^\$[{(\w]/.test(value);

/** Each pattern finds a name and its value inside one word. */
const NAMED_VALUES = [
  /^-*([\w.-]+)=(.+)$/gs,
  /[?&]([\w.-]+)=([^&#\s]+)/g,
  /([\w-]+)"?: *"?(?:(?:Bearer|Basic|Token) +)?([^\s",}]+)/gi,
];
/** Secrets that are known by their form: a password in a URL, and keys with a vendor's prefix. */
const BARE_SECRETS = [/:\/\/[^\s/:@]*:([^\s/@]+)@/g, /\b((?:sk-|hf_|gh[pos]_|github_pat_|xox[bp]-)[\w-]{16,})/g];

function secretsIn(command: string): string[] {
  const words = (command.match(WORD) ?? []).map(unquoted);
  return words.flatMap((word, index) => {
    const named = NAMED_VALUES.flatMap((pattern) => [...word.matchAll(pattern)].map((match) => match.slice(1)));
    const next = words[index + 1];
    if (/^--?[\w-]+$/.test(word) && next && !next.startsWith("-")) named.push([word.replace(/^-+/, ""), next]);
    return [
      ...named.flatMap(([name = "", value = ""]) => (namesSecret(name) && !isReference(name, value) ? value : [])),
      ...BARE_SECRETS.flatMap((pattern) => [...word.matchAll(pattern)].flatMap((match) => match.slice(1))),
      // The command line of `sh -c "…"` or `ssh host "…"`.
      ...(/\s/.test(word) && word.length < command.length ? secretsIn(word) : []),
    ];
  });
}

/** A shorter value of a variable that is named like a secret is more likely a switch, such as `true`. */
const SHORTEST_VARIABLE = 8;

/** Takes out the secrets in a command line, and those of the environment, which the shell may have put there. */
export function commandScrubber(command: string): Scrub {
  const inherited = Object.entries(process.env).flatMap(([name, value = ""]) => {
    const isSecret = (isSecretName(name) || /_KEY$/.test(name)) && !isReference(name, value);
    return isSecret && value.length >= SHORTEST_VARIABLE ? value : [];
  });
  return scrubber([...secretsIn(command), ...inherited]);
}

/** Other files that a command names, such as its log, may change while its answers do not. */
const SCRIPT = /\.(py|[cm]?[jt]s|r|rb|jl|pl|php|lua|go|java|sh)$/i;

/** A hash of each script that a command line names, and that is there. */
export function scriptHashes(command: string): string[] {
  const names = (command.match(WORD) ?? []).map(unquoted).filter((word) => SCRIPT.test(word));
  const scripts = names.filter((name) => existsSync(name) && statSync(name).isFile());
  return scripts.map((script) => sourceHash(readFileSync(script, "utf8")));
}
