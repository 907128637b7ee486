import { withDeadline } from "./deadline.js";
import type { Driver } from "./driver.js";
import { BackendTimeout } from "./errors.js";

export const CLOSE_TIMEOUT_S = 3;

/** Rejects if closing fails or hangs. */
export async function closeDriver(driver: Driver): Promise<void> {
  try {
    await withDeadline(CLOSE_TIMEOUT_S, undefined, () => driver.close?.());
  } catch (error) {
    throw error instanceof BackendTimeout ? new Error(`close() took more than ${CLOSE_TIMEOUT_S} s`) : error;
  }
}
