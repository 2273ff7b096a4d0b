// Builds the .vsix, then plays each scenario in a fresh code-server on a fresh copy of the demo.
// A scenario exports `steps`, run in order, and may export `prepare` and `trusted`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { chromium } from "playwright-core";
import { CodeServer, which } from "./support/codeServer.mjs";
import { Folder } from "./support/folder.mjs";
import { PATIENCE_MS } from "./support/until.mjs";
import { Workbench } from "./support/workbench.mjs";

assert(process.env.SKILLSIGHT, "set SKILLSIGHT to the path of the server");
const binary = path.resolve(process.env.SKILLSIGHT);
const extension = path.dirname(import.meta.dirname);
const results = path.join(extension, "test-results");
const known = fs.readdirSync(path.join(import.meta.dirname, "scenarios")).map((file) => path.parse(file).name);
const chosen = process.argv.length > 2 ? process.argv.slice(2) : known;
for (const name of chosen) assert(known.includes(name), `no scenario ${name}; there are ${known.join(", ")}`);

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "skillsight-")));
const vsix = path.join(scratch, "skillsight.vsix");
let codeServer;
// Playwright ends Chromium on exit in the same way.
process.on("exit", () => {
  codeServer?.stop();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => process.exit(1));

async function play(name, browser) {
  const { steps, prepare, trusted = true } = await import(`./scenarios/${name}.mjs`);
  codeServer = new CodeServer(path.join(scratch, name));
  fs.cpSync(installed.extensions, codeServer.extensions, { recursive: true });
  const folder = new Folder(path.join(codeServer.home, "demo"));
  fs.cpSync(path.join(extension, "../../fixtures/demo"), folder.root, { recursive: true });
  const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
  page.setDefaultTimeout(PATIENCE_MS);
  const screenshot = (title) => page.screenshot({ path: path.join(results, `${title}.png`) });
  const context = { code: new Workbench(page, folder.root), page, folder, codeServer, binary, screenshot };
  let current = "starts";
  try {
    prepare?.(context);
    const address = await codeServer.start({ trusted });
    await page.goto(`${address}/?folder=${encodeURIComponent(folder.root)}`);
    await context.code.ready();
    for (const [title, step] of Object.entries(steps)) {
      current = title;
      await step(context);
      console.log(`ok      ${name}: ${title}`);
    }
  } catch (error) {
    process.exitCode = 1;
    console.error(`FAILED  ${name}: ${current}\n${error.stack}\nThe extension's log:\n${codeServer.log()}`);
    await screenshot(`${name}-failed`);
    console.error(`There is a screenshot in ${results}`);
  } finally {
    await page.close();
    codeServer.stop();
  }
}

fs.rmSync(results, { recursive: true, force: true });
execFileSync(process.execPath, [path.join(extension, "scripts/package.mjs"), vsix], {
  env: { ...process.env, SKILLSIGHT_SERVER: binary, SKILLSIGHT_TARGET: "" },
  stdio: ["ignore", "ignore", "inherit"],
});
// Once, as each run of code-server takes seconds.
const installed = new CodeServer(path.join(scratch, "installed"));
installed.install(vsix);

const browser = await chromium.launch({
  executablePath: which("chromium"),
  env: { HOME: scratch, PATH: process.env.PATH },
  args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
for (const name of chosen) await play(name, browser);
await browser.close();
