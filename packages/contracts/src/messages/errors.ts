import { isObject } from "@decguard/policy/internal";

/** What could not be used. Each kind ends a command with exit code 2. Later releases may add kinds. */
export type ErrorKind = "usage" | "contract" | "data" | "report" | "backend" | "plugin" | "interrupted";

/** A problem that the user can mend. Its message gives the place, the bad value and the next step. */
export class DecGuardError extends Error {
  override readonly name = "DecGuardError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/**
 * Whether this is a `DecGuardError`, and of this kind if one is given. It goes by shape, because `instanceof` fails
 * when several copies of DecGuard are loaded.
 */
export function isDecGuardError<Kind extends ErrorKind = ErrorKind>(
  error: unknown,
  kind?: Kind,
): error is DecGuardError & { readonly kind: Kind } {
  if (!isObject(error) || error.name !== "DecGuardError" || typeof error.kind !== "string") return false;
  return kind === undefined || error.kind === kind;
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  if (!isObject(error)) return String(error);
  return typeof error.message === "string" && error.message !== "" ? error.message : String(error.name ?? "an object");
}

const FILE_FAULTS = new Map<unknown, string>([
  ["ENOENT", "no such file or folder"],
  ["EISDIR", "it is a folder"],
  ["ENOTDIR", "part of the path is a file"],
  ["EEXIST", "part of the path is a file"],
  ["EACCES", "permission denied"],
  ["ENOSPC", "the disk is full"],
  ["EROFS", "the file system is read-only"],
  ["Z_DATA_ERROR", "it is not valid gzip, or a part of it is damaged"],
  ["Z_BUF_ERROR", "the gzip data is cut short"],
  ["ERR_ENCODING_INVALID_ENCODED_DATA", 'it is not UTF-8 text; save it as UTF-8 ("CSV UTF-8" in a spreadsheet)'],
]);

/** Why a file could not be read or written, in plain words. */
export function fileFault(error: unknown): string {
  return (isObject(error) && FILE_FAULTS.get(error.code)) || messageOf(error);
}
