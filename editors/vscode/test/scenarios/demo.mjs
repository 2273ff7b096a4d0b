// A first visit to the demo: from a squiggle to a routed and tested skill.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { until } from "../support/until.mjs";

const SKILL = "skills/room-booking/SKILL.md";
const RESOLVER = "skills/RESOLVER.md";
const ORPHAN = "`room-booking` has no route";

/** The status bar must agree with the command line. */
async function expectCounts({ code, folder, binary }) {
  let report;
  try {
    report = execFileSync(binary, ["check", "--format", "json"], { cwd: folder.root });
  } catch (error) {
    report = error.stdout;
  }
  const { skills, errors, warnings } = JSON.parse(report).summary;
  const expected = `${skills} skills ${errors} ${warnings}`;
  await until(async () => assert.equal((await code.status.innerText()).replace(/\s+/g, " ").trim(), expected));
}

export const steps = {
  "counts the skills before any is opened": expectCounts,

  async "shows the orphan"({ code }) {
    await code.open(SKILL);
    await code.editor.locator(".squiggly-error").waitFor();
    await code.showProblems("orphan-skill");
    await code.problem(ORPHAN).waitFor();
  },

  async "lists the skills with their health"({ code, page }) {
    await code.status.click();
    await page.locator(".pane-header", { hasText: "demo" }).click();
    await code.row(1, "7 skills").waitFor();
    await code.row(2, "room-booking").locator(".codicon-error").waitFor();
    await code.toggle(code.row(2, "room-booking"));
    await code.row(4, "rooms.py").waitFor();
    await code.showProblems("");
    await code.open(SKILL);
    await code.goTo(2, 19);
    await code.findAction("Add room-booking to the resolver");
  },

  async "shows the report, and searches it"({ code, page, screenshot }) {
    await code.command("skillsight: Show Report");
    await code.webview.locator(".skill.dark", { hasText: "room-booking" }).waitFor();
    await screenshot("report");
    await code.webview.getByRole("searchbox").fill("health.sh");
    await until(async () => assert.deepEqual(await code.webview.locator(".skill:visible b").allInnerTexts(), ["smoke-gate"]));
    await page.locator(".tab", { hasText: "Report: demo" }).click({ button: "middle" });
  },

  async "adds the row, and the orphan clears"(context) {
    const { code, folder } = context;
    await code.showProblems("orphan-skill");
    await code.problem(ORPHAN).waitFor();
    await code.open(SKILL);
    await code.applyAction("Add room-booking to the resolver");
    await code.saveUntil(() => assert.match(folder.read(RESOLVER), /"book a room".*room-booking\/SKILL\.md/));
    await code.problem(ORPHAN).waitFor({ state: "detached" });
    await code.row(2, "room-booking").locator(".codicon-pass").waitFor();
    await code.row(3, "Routes").waitFor();
    await expectCounts(context);
  },

  async "scaffolds tests, and leaves the existing one whole"({ code, folder }) {
    const files = () => fs.readdirSync(folder.path("skills/room-booking"), { recursive: true });
    const read = (file) => folder.read(`skills/room-booking/${file}`);
    const before = files();
    const existing = read("tests/test_rooms.py");
    await code.open(SKILL);
    await code.goTo(2, 8);
    await code.applyAction("Scaffold tests for room-booking");
    await code.saveUntil(() => {
      assert.match(read("routing-eval.jsonl"), /room-booking/);
      const added = files().filter((file) => !before.includes(file) && file.includes("."));
      assert(added.some((file) => file.endsWith(".py")), `no test among ${added}`);
      for (const file of added) assert.notEqual(read(file).trim(), "", `${file} is empty`);
    });
    assert.equal(read("tests/test_rooms.py"), existing);
  },

  async "goes from the Skills view to the source"({ code }) {
    await code.row(4, "rooms.py").first().click();
    await code.showing("skills/room-booking/scripts/rooms.py");
    await code.toggle(code.row(2, "room-booking"));
    await code.row(2, "smoke-gate").click();
    await code.showing("skills/smoke-gate/SKILL.md");
    await code.toggle(code.row(2, "smoke-gate"));
    await code.row(3, "Triggers").waitFor();
    await code.row(4, /staging.healthy/).first().click();
    await code.cursor("Ln 8,").waitFor();
  },

  async "colours skills, resolvers and routing fixtures"({ code }) {
    await code.expectScope(5, 3, /keyword\.control\.key\.skillsight/);
    await code.open(RESOLVER);
    await code.expectScope(9, 6, /trigger\.skillsight/);
    await code.open("skills/room-booking/routing-eval.jsonl");
    await code.expectScope(1, 3, /source\.json\.routing-eval/);
  },

  async "describes a skill on hover, and names its route once"({ code }) {
    await code.open(RESOLVER);
    const text = await code.hover(9, 50, "Lists today's meetings");
    assert.equal(text.match(/RESOLVER\.md/g).length, 1, text);
  },

  async "says which skill handles a request, and opens it"({ code }) {
    await code.command("skillsight: Which Skill Handles");
    await code.answer("as a user would put it", "please undo the deploy");
    await code.pick(/rollback.*"undo the deploy" in skills/);
    await code.showing("skills/rollback/SKILL.md");
  },

  async "completes a half-typed key"({ code, page }) {
    await code.open("skills/find-time/SKILL.md");
    await code.goTo(4, 1);
    await page.keyboard.press("Control+Shift+Enter");
    await page.keyboard.type("writes_t");
    await page.keyboard.press("Control+Space");
    await page.locator(".suggest-widget .monaco-list-row", { hasText: "writes_to" }).first().click();
    await code.line("writes_to:").waitFor();
    await code.command("File: Revert File");
  },

  async "restarts the server, and shows the log"(context) {
    const { code, page, codeServer } = context;
    await code.command("skillsight: Restart Server");
    await until(() => assert.equal(codeServer.log().match(/^Starting .*extensions.*bin\/skillsight$/gm).length, 2));
    await expectCounts(context);
    await code.command("skillsight: Show Log");
    await page.locator(".panel .view-line", { hasText: "Starting" }).first().waitFor();
  },

  async "creates a skill from prompts"({ code, folder }) {
    await code.command("skillsight: New Skill");
    await code.answer("Its name", "tide-table");
    await code.answer("What it does", "Predicts tides.");
    await code.answer("Phrases that a user", "high water, spring tide");
    await code.pick("shell");
    await code.showing("skills/tide-table/SKILL.md");
    assert.match(folder.read(RESOLVER), /"high water", "spring tide"/);
    fs.accessSync(folder.path("skills/tide-table/scripts/tide-table.sh"), fs.constants.X_OK);
  },
};
