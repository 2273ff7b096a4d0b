#!/usr/bin/env node
// The npm package's command. It runs the program in the optional package that npm chose for this machine.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { isatty } from "node:tty";

const require = createRequire(import.meta.url);

/** Status 1 would mean that the skills have errors. An agent takes 2 from its hook to mean that the edit failed. */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(process.argv[2] === "hook" ? 0 : 2);
}

function locateProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@skillsight/${platform}`;
  if (!(name in require("./package.json").optionalDependencies)) {
    fail(`skillsight has no npm package for ${platform}. Build it from its source with cargo.`);
  }

  try {
    return require.resolve(`${name}/skillsight${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    const libc = process.platform === "linux" ? " It needs glibc, so on Alpine build skillsight with cargo." : "";
    fail(`${name}, which holds the program, is not installed. Install skillsight again with --include=optional.${libc}`);
  }
}

const program = locateProgram();
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });

const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals) {
  // A terminal sends Ctrl-C to the program itself, which would then get it twice.
  const alreadySent = signal === "SIGINT" && [0, 1, 2].some(isatty);
  process.on(signal, () => alreadySent || child.kill(signal));
}

child.on("error", (error) => fail(`cannot run ${program}: ${error.code}`));

child.on("exit", (status, signal) => {
  process.exitCode = status ?? 2;
  if (signal === null) return;

  // The caller should see the same end as if it had run the program.
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
