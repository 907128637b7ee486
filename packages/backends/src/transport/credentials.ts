import { unescape as percentDecode } from "node:querystring";
import { DecGuardError } from "@decguard/contracts";
import { type EndpointSettings, headerValue, OTHER_ORIGIN } from "./settings.js";
import { isCredentialName, parseHttpUrl } from "./url-rules.js";

/** What the environment adds to an endpoint's settings. */
export interface Access {
  url: URL;
  /** With names in lower case. */
  headers: Record<string, string>;
  /** Every value that must not be repeated. */
  secrets: string[];
  /** Those of which even a part is secret. A whole URL is not among them, since most of it is common words. */
  keys: string[];
}

/** A part of a secret URL or header that is this long may be a key, whatever it is called. */
const KEY_LENGTH = 12;

/** Reads the variables that the settings name. No error repeats a value. */
export function readAccess(settings: EndpointSettings): Access {
  const { url_env, health_url, bearer_token_env, headers = {}, headers_from_env = {} } = settings;
  const address = url_env === undefined ? (settings.url ?? "") : readVariable(url_env);
  const url = parseHttpUrl(address) ?? refuse(url_env, "does not hold a URL that starts with http:// or https://");
  const keys = url_env === undefined ? [] : secretsInUrl(url);

  const secret = new Map<string, string>();
  if (url.username || url.password) {
    const pair = `${percentDecode(url.username)}:${percentDecode(url.password)}`;
    secret.set("authorization", `Basic ${Buffer.from(pair).toString("base64")}`);
  }
  if (bearer_token_env) secret.set("authorization", `Bearer ${readHeader(bearer_token_env)}`);
  for (const [name, variable] of Object.entries(headers_from_env)) secret.set(name.toLowerCase(), readHeader(variable));
  if (health_url && secret.size > 0 && new URL(health_url).origin !== url.origin) {
    throw new DecGuardError("backend", `health_url ${OTHER_ORIGIN}`);
  }

  const fixed = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value] as const);
  keys.push(...[...secret.values()].flatMap(secretsInHeader));
  const secrets = url_env === undefined ? keys : [address, ...keys];
  return { url, headers: Object.fromEntries([...fixed, ...secret]), secrets, keys };
}

export function variableValue(name: string): string | undefined {
  return Object.hasOwn(process.env, name) ? process.env[name]?.trim() : undefined;
}

/** Throws unless the variable holds something. */
export function readVariable(name: string): string {
  const value = variableValue(name);
  return value || refuse(name, `is ${value === undefined ? "not set" : "empty"}; export it and run again`);
}

function readHeader(name: string): string {
  const value = readVariable(name);
  return headerValue.test(value) ? value : refuse(name, "holds a line break or another character that no header can");
}

function refuse(variable: string | undefined, why: string): never {
  throw new DecGuardError("backend", `the environment variable ${variable} ${why}`);
}

function secretsInUrl(url: URL): string[] {
  const query = [...url.searchParams].filter(([name, value]) => isCredentialName(name) || value.length >= KEY_LENGTH);
  const long = [...url.pathname.split("/"), ...url.search.split(/[?&=]/)].filter((part) => part.length >= KEY_LENGTH);
  const written = [url.username, url.password, ...long];
  return [...written, ...written.map((part) => percentDecode(part)), ...query.map(([, value]) => value)];
}

/** A server may echo the token without its scheme, one cookie of several, or a decoded password. */
function secretsInHeader(value: string): string[] {
  const [, scheme = "", token = value] = /^(\w+) +(.+)$/.exec(value) ?? [];
  const decoded = scheme.toLowerCase() === "basic" ? Buffer.from(token, "base64").toString().split(":") : [];
  const cookies = value.split(/[;,]/).map((part) => part.slice(part.indexOf("=") + 1).trim());
  return [value, token, ...decoded, ...cookies.filter((part) => part.length >= 8)];
}
