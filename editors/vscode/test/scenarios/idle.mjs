// A workspace without skills, which then gets its first.

import assert from "node:assert/strict";
import fs from "node:fs";
import { until } from "../support/until.mjs";

export function prepare({ folder }) {
  fs.rmSync(folder.root, { recursive: true });
  folder.write("AGENTS.md", "# Agents\n");
}

export const steps = {
  async "stays idle"({ code, codeServer }) {
    await until(() => assert.match(codeServer.log(), /Waiting for a SKILL\.md/));
    await code.open("AGENTS.md");
    assert.doesNotMatch(codeServer.log(), /Starting/);
    assert.equal(await code.status.count(), 0);
    assert.equal(await code.skillsHeader.count(), 0);
  },

  async "wakes when a skill appears on disk"({ code, folder }) {
    // VS Code starts watching a little after it opens, so a skill that it missed is replaced by another.
    let attempt = 0;
    await until(async () => {
      fs.rmSync(folder.path(`skills/greet-${attempt}`), { recursive: true, force: true });
      folder.write(`skills/greet-${++attempt}/SKILL.md`, "");
      await code.status.waitFor({ timeout: 5000 });
    });
    await code.expectStatus(/1 skill, \d+ (error|warning)/);
    await code.skillsHeader.waitFor();
  },

  async "the snippet makes a sound skill"({ code, folder }) {
    const [name] = fs.readdirSync(folder.path("skills"));
    await code.open(`skills/${name}/SKILL.md`);
    await code.command("Snippets: Insert Snippet");
    await code.pick("named after its folder");
    await code.line(`name: ${name}`).waitFor();
    await code.expectStatus(/1 skill, no problems/);
  },

  async "offers a skill, and no resolver, where there is none for an agent to pick"({ code, page }) {
    await code.goTo(2, 1);
    await page.keyboard.insertText("disable-model-invocation: true\n");
    await code.findAction("Create a skill");
    assert.equal(await page.locator(".action-widget .monaco-list-row", { hasText: "resolver" }).count(), 0);
    await code.command("View: Revert and Close Editor");
  },

  async "offers a skill where there is only a command"({ code, folder, page }) {
    fs.rmSync(folder.path("skills"), { recursive: true });
    folder.write(".claude/commands/ship.md", "---\ndescription: Ships the build.\n---\n\nShip it.\n");
    await code.expectStatus(/0 skills/);
    await code.status.click();
    await page.locator(".welcome-view").getByRole("button", { name: "New Skill" }).waitFor();

    await code.open(".claude/commands/ship.md");
    await code.applyAction("Create a skill");
  },

  async "says that a new skill would hide the command"({ code }) {
    await code.answer("Its name", "ship");
    await code.answer("What it does", "Ships the build.");
    await code.answer("Phrases that a user", "");
    await code.pick("none");
    await code.dialog("the new skill would hide the project command at `.claude/commands/ship.md`").waitFor();
    await code.pressInDialog("Create");
    await code.showing("skills/ship/SKILL.md");
  },

  async "drops a deleted skill, which VS Code holds open for minutes after its tab has closed"({ code, folder }) {
    await code.expectStatus(/1 skill/);
    await code.command("View: Close All Editors");
    await code.editor.waitFor({ state: "detached" });
    fs.rmSync(folder.path("skills/ship"), { recursive: true });
    await code.expectStatus(/0 skills/);
  },
};
