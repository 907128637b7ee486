import { channel } from "node:diagnostics_channel";

/** The command line subscribes under this name, since it cannot import this package without slowing its start. */
const TRANSIENT_FILES = channel("decguard:transient-files");

const paths = new Set<string>();

/**
 * Announces a file that must not outlive this process, such as a lock, and returns the function that takes it back. The
 * caller still removes the file. This is for a process that is ended before its `finally` blocks can run.
 */
export function announceTransient(absolutePath: string): () => void {
  paths.add(absolutePath);
  TRANSIENT_FILES.publish([...paths]);
  return () => {
    paths.delete(absolutePath);
    TRANSIENT_FILES.publish([...paths]);
  };
}
