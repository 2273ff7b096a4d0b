import { setTimeout as pause } from "node:timers/promises";

/** Generous, as it only bounds a failure: every wait ends as soon as its condition holds. */
export const PATIENCE_MS = 90_000;

/** Repeats `check` until it stops throwing, and gives its result. */
export async function until(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await pause(100);
  }
}
