import { isSecretName, type Scrub, scrubber } from "../redact.js";
import { isCredentialName } from "../transport/url-rules.js";
import { unescaped, wordsOf } from "./shell-words.js";

const namesSecret = (name: string) =>
  isCredentialName(name) || /[-_](key|pass|pwd)$|^(pwd|pass|accountkey)$/i.test(name);

/** `--api-key-file` and `--token-env` say where a secret is, and so does `$TOKEN`. */
const isReference = (name: string, value: string) => /[-_](file|path|env)$/i.test(name) || /^\$[{(\w]/.test(value);

/** Each pattern finds a name and its value inside one word. */
const NAMED_VALUES = [
  /^-*([\w.-]+)=(.+)$/gs,
  // A connection string, such as `Server=x;Pwd=y`.
  /(?:^|[;\s])(\w+) *= *(\{[^}]*\}|[^;]+(?=;)|[^;\s]+)/g,
  /[?&]([\w.-]+)=([^&#\s]+)/g,
  /([\w-]+)"?: *"?(?:(?:Bearer|Basic|Token) +)?([^\s",}]+)/gi,
];
/** Secrets that are known by their form: a password in a URL, and keys with a vendor's prefix. */
const BARE_SECRETS = [/:\/\/[^\s/:@]*:([^\s/]+)@/g, /\b((?:sk-|hf_|gh[pos]_|github_pat_|xox[bp]-)[\w-]{16,})/g];

const bareSecretsIn = (text: string) =>
  BARE_SECRETS.flatMap((pattern) => [...text.matchAll(pattern)].flatMap((match) => match.slice(1)));

/** The password of `-u name:password`. `-u 1000:1000` and `-u C:\model.py` have none. */
const LOGIN = /^(?:-u|--(?:proxy-)?user|--auth)[ =]?[^\s:]+:(?![\\/]|\d{1,5}$)(.+)$/is;

function secretsIn(command: string): string[] {
  const words = wordsOf(command);
  return words.flatMap((word, index) => {
    const named = NAMED_VALUES.flatMap((pattern) => [...word.matchAll(pattern)].map((match) => match.slice(1)));
    const next = words[index + 1];
    if (/^--?[\w-]+$/.test(word) && next && !next.startsWith("-")) named.push([word.replace(/^-+/, ""), next]);
    const login = LOGIN.exec(word) ?? LOGIN.exec(`${word} ${next ?? ""}`);
    return [
      ...(login?.slice(1) ?? []),
      ...named.flatMap(([name = "", value = ""]) => (namesSecret(name) && !isReference(name, value) ? value : [])),
      ...bareSecretsIn(word),
      // The command line of `sh -c "…"` or `ssh host "…"`.
      ...(/\s/.test(word) && word.length < command.length ? secretsIn(word) : []),
    ];
  });
}

/** A shorter value of a variable that is named like a secret is more likely a switch, such as `true`. */
const SHORTEST_VARIABLE = 8;

function secretsOfEnvironment(): string[] {
  return Object.entries(process.env).flatMap(([name, value = ""]) => {
    const isSecret = (isSecretName(name) || /_(KEY|PASS|PWD)$/.test(name)) && !isReference(name, value);
    return (isSecret ? [value] : bareSecretsIn(value)).filter((secret) => secret.length >= SHORTEST_VARIABLE);
  });
}

/** Takes out the secrets that the environment holds at this moment, any of which the user's code can read. */
export function environmentScrubber(): Scrub {
  return scrubber(secretsOfEnvironment());
}

/** Takes out the secrets in a command line, and those of the environment, which the shell may have put there. */
export function commandScrubber(command: string): Scrub {
  const written = secretsIn(command);
  return scrubber([...written, ...written.map(unescaped), ...secretsOfEnvironment()]);
}
