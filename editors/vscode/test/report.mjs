// Loads `skillsight report` in Chromium. It lives here to share Playwright with the tests of the extension.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL, URL } from "node:url";
import { chromium } from "playwright-core";
import { which } from "./support/codeServer.mjs";

assert(process.env.SKILLSIGHT, "set SKILLSIGHT to the path of the server");
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "skillsight-"));
const env = { HOME: scratch, PATH: process.env.PATH };
const browser = await chromium.launch({
  executablePath: which("chromium"),
  env,
  args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"],
});
after(async () => {
  await browser.close();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

const skill = (name, description, more = "") =>
  `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n${more}\n---\n`;
const names = (page, selector = ".skill") => page.locator(`${selector}:visible b`).allInnerTexts();

/** The report of the demo with these files added. Its own policy must refuse nothing, and it must fetch nothing. */
async function open(files = {}, output = "skillsight-report.html") {
  const root = fs.mkdtempSync(path.join(scratch, "tree-"));
  fs.cpSync(path.join(import.meta.dirname, "../../../fixtures/demo"), root, { recursive: true });
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  }
  execFileSync(path.resolve(process.env.SKILLSIGHT), ["report", "--output", output], { cwd: root, env, stdio: "pipe" });
  const address = pathToFileURL(path.join(root, output)).href;
  const page = await browser.newPage();
  const events = [];
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.message));
  page.on("request", (request) => events.push(request.url()));
  await page.goto(address);
  assert.deepEqual(events, [address]);
  return page;
}

test("search narrows every section, and Escape clears it", async () => {
  const page = await open();
  const before = await names(page);
  assert.deepEqual(await names(page, ".skill.dark"), ["room-booking"]);
  await page.keyboard.press("/");
  await page.keyboard.type("HEALTH.SH smoke");
  assert.deepEqual(await names(page), ["smoke-gate"]);
  assert(await page.locator("#cost .unmatched").isVisible());
  await page.getByRole("searchbox").fill("rollback");
  assert.deepEqual(await page.locator("#cost a:visible").allInnerTexts(), ["rollback", "rollback"]);
  await page.keyboard.press("Escape");
  assert.deepEqual(await names(page), before);
});

test("markup in a skill's text stays text", async () => {
  const markup = `</script><img src=x onerror=document.title=1><u id=made>`;
  const name = `"><img src=x>`;
  const lists = `triggers: ['${markup}']\nblocks: ['${markup}']`;
  const page = await open({
    [`skills/${name}/SKILL.md`]: skill("odd", markup, lists),
    [`skills/${name}/scripts/<img src=x>.sh`]: "",
    "skills/other/SKILL.md": skill("other", "Another.", lists),
    "skills/other/routing-eval.jsonl": JSON.stringify({ intent: markup, expected_skill: markup }),
    "skills/other/RESOLVER.md": `# \`${markup}\`\n\n| Trigger | Skill |\n|---|---|\n| "go" | \`skills/other/SKILL.md\` |\n`,
  });
  assert.equal(await page.locator("img, u, [onerror]").count(), 0);
  assert.equal(await page.locator("script").count(), 1);
  assert((await names(page)).includes(name));
  for (const part of ["#map", "#pairs", "#fixtures"]) assert((await page.textContent(part)).includes(markup), part);
});

test("a finding and a file lead to their source, wherever the page is saved", async () => {
  const page = await open({ "skills/a #1?/SKILL.md": skill("odd", "Odd."), "docs/index.md": "" }, "docs/page.html");
  const target = (link) => link.evaluate(({ href }) => href);
  const finding = page.locator("#findings tr", { hasText: "dead-route" }).locator("a");
  const resolver = new URL("../skills/RESOLVER.md", page.url());
  assert.equal(await target(finding), `${resolver}#L12`);

  const file = page.locator(".skill", { hasText: "Odd." }).locator("dd a").last();
  assert.match(fs.readFileSync(fileURLToPath(await target(file)), "utf8"), /name: odd/);

  await page.getByLabel("Open files in VS Code").check();
  assert.equal(await target(finding), `vscode://file${resolver.pathname}:12`);
});

test("the policy refuses a script that is not the page's own", async () => {
  const page = await open();
  await assert.rejects(page.addScriptTag({ content: "document.title = 'ran'" }), /Content Security Policy/);
});

test("long lists are cut, but search and links reach past the cut", async () => {
  const many = Array.from({ length: 300 }, (_, n) => [`skills/s${n}/SKILL.md`, skill(`s${n}`, `Does job${n}x.`)]);
  const page = await open(Object.fromEntries(many));
  assert(!(await names(page)).includes("s99"));
  await page.getByRole("searchbox").fill("job99x");
  assert.deepEqual(await names(page), ["s99"]);
  await page.locator('.square[title="s98"]').click();
  assert(await page.getByText("Does job98x.").isVisible());
  await page.locator("#cost .more").first().click();
  assert.equal(await page.locator("#cost table").first().locator(".item:visible").count(), 307);
});

test("it follows the colour scheme, and prints on white", async () => {
  const page = await open();
  const background = async (media) => {
    await page.emulateMedia(media);
    return page.evaluate("getComputedStyle(document.body).backgroundColor");
  };
  assert.notEqual(await background({ colorScheme: "light" }), await background({ colorScheme: "dark" }));
  assert.equal(await background({ colorScheme: "dark", media: "print" }), "rgb(255, 255, 255)");
});
