import { z } from "zod";
import { isSecretName } from "../redact.js";

/** A header or a query parameter that carries a credential. */
export function isCredentialName(name: string): boolean {
  return (
    isSecretName(name) || /^(x[-_])?(key|auth|sig|code|pass|pwd)$|signature$|(functions|auth|app)[-_]?key$/i.test(name)
  );
}

export function parseHttpUrl(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url?.protocol === "http:" || url?.protocol === "https:" ? url : undefined;
}

/** A URL that a contract may hold. No message repeats it, since what is wrong with it may be a credential. */
export const urlSchema = z.string().superRefine((text, context) => {
  const refuse = (message: string) => context.addIssue({ code: "custom", message });
  const url = parseHttpUrl(text);
  if (!url) {
    const hint = text.includes("${") ? ", and a contract fills in no variables; a backend's url_env names one" : "";
    return refuse(`must be a URL that starts with http:// or https://${hint}`);
  }
  const advice = "a contract holds no credentials, so name an environment variable for it instead";
  if (url.username || url.password) refuse(`has a user name or password; ${advice}`);
  const key = [...url.searchParams.keys()].find(isCredentialName);
  if (key) refuse(`has the query parameter "${key}"; ${advice}`);
});

export const variableName = z
  .string()
  .regex(
    /^[A-Za-z_][A-Za-z0-9_]*$/,
    "must be the name of an environment variable, such as MODEL_API_KEY, not its value",
  );

/** As reports and messages show a URL. */
export function withoutQuery(url: string | URL): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** The parameters that may choose a model, in an order that does not depend on how they were written. */
export function queryWithoutCredentials(url: URL | undefined): [name: string, value: string][] {
  const query = new URLSearchParams(url?.search);
  query.sort();
  return [...query].filter(([name]) => !isCredentialName(name));
}

/** What tells the URL in this variable from another model's. Undefined when the variable holds no URL. */
export function modelAddress(variable: string) {
  const url = parseHttpUrl(process.env[variable] ?? "");
  return url && { address: withoutQuery(url), query: queryWithoutCredentials(url) };
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(127(\.\d+){3}|\[::1\]|\[::ffff:7f[0-9a-f]{2}:[0-9a-f]+\]|(.+\.)?localhost\.?)$/.test(hostname);
}
