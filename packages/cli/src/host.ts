/** All that a command may touch of its process. */
export interface Host {
  /** Writes to standard output, which carries nothing but the result. Resolves once the text is out. */
  out(text: string): Promise<void>;
  err(text: string): void;
  stdin(): AsyncIterable<Uint8Array>;
  /** Whether standard output takes colour. */
  colour: boolean;
  /** The columns of standard output and of standard error, where they are terminals. */
  width?: number;
  errWidth?: number;
  /** Aborts on an interrupt, or when a plugin crashes. */
  signal: AbortSignal;
  /** From now on a signal ends the process in time, even if the command never looks at `signal`. */
  watchSignals?(): Promise<void>;
  /** Says how to take secrets out of an error that nothing catches, such as one from a module's timer. */
  scrubCrashesWith?(scrub: (text: string) => string): void;
}
