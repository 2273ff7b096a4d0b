// Numbers of findings, in words.

import type { Counts } from "./protocol";

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "1 error, 2 warnings". Empty if there are none. */
export function problems({ errors, warnings, infos }: Counts): string {
  return Object.entries({ error: errors, warning: warnings, note: infos })
    .filter(([, count]) => count > 0)
    .map(([noun, count]) => counted(count, noun))
    .join(", ");
}
