// What a host sees, and why a skill does not fire there.

import assert from "node:assert/strict";
import fs from "node:fs";
import { Folder } from "../support/folder.mjs";

const WHY = "Why Did This Skill Not Fire?";
const REQUEST = "The request that should have fired it";

const skill = (name, description, more = "") => `---\nname: ${name}\ndescription: ${description}\n${more}---\n\nDo it.\n`;

export function prepare({ folder, codeServer }) {
  fs.rmSync(folder.root, { recursive: true });
  folder.write("README.md", "# Project\n");
  const project = (name, ...rest) => folder.write(`.claude/skills/${name}/SKILL.md`, skill(name, ...rest));
  project("deploy", "Deploys the service to staging.");
  project("release", "Tags a release.", "disable-model-invocation: true\n");
  project("tides", "Predicts high water at a harbour.");
  project("essay", `Writes an essay. ${"It argues at length. ".repeat(90)}`);

  const home = new Folder(codeServer.home);
  home.write(".claude/skills/deploy/SKILL.md", skill("deploy", "Deploys my blog."));
  home.write(".claude/plugins/installed_plugins.json", "{");
}

export const steps = {
  async "groups by host, with each skill's state, source and reason"({ code, page, screenshot }) {
    await code.expectStatus(/4 skills/);
    await code.status.click();
    await page.locator(".pane-header", { hasText: "demo" }).click();
    await code.pressInSkillsView("Group by Host");

    await code.row(1, /Claude Code.*[\d,]+ of [\d,]+ characters/).waitFor();
    await code.row(2, /deploy.*listed, personal/).locator(".codicon-pass").waitFor();
    await code.row(2, /deploy.*shadowed, project/).locator(".codicon-layers").waitFor();
    await code.row(2, /release.*hidden, project/).locator(".codicon-eye-closed").waitFor();
    await code.row(2, /essay.*cut, project/).locator(".codicon-ellipsis").waitFor();
    await code.row(2, "installed_plugins.json").locator(".codicon-warning").waitFor();

    await code.row(3, "disable-model-invocation").click();
    await code.showing(".claude/skills/release/SKILL.md");
    await code.row(2, /Bundled.*\d+ skills/).waitFor();
    await screenshot("hosts");
  },

  async "finds a new personal skill on a refresh"({ code, codeServer }) {
    new Folder(codeServer.home).write(".claude/skills/diary/SKILL.md", skill("diary", "Keeps my diary."));
    await code.pressInSkillsView("Refresh Skills");
    await code.row(2, /diary.*listed, personal/).waitFor();
  },

  async "explains a row"({ code, screenshot }) {
    await code.chooseFromMenu(code.row(2, /deploy.*shadowed/), WHY);
    await code.answer(REQUEST, "");
    await code.dialog(/`deploy` cannot fire in Claude Code.*✓ parsed.*✗ shadowed.*Fix: .*Warning: .*installed_plugins/s).waitFor();
    await screenshot("why");
    await code.pressInDialog("Cancel");
  },

  async "explains the personal one of two namesakes"({ code }) {
    await code.chooseFromMenu(code.row(2, /deploy.*listed, personal/), WHY);
    await code.answer(REQUEST, "");
    await code.dialog(/`deploy` can fire in Claude Code.*It is a personal skill/s).waitFor();
    await code.pressInDialog("OK");
  },

  async "says what would hide a new skill"({ code, folder }) {
    await code.pressInSkillsView("New Skill");
    await code.answer("Its name", "diary");
    await code.answer("What it does", "Logs billable hours.");
    await code.answer("Phrases that a user", "");
    await code.pick("none");
    await code.dialog("the personal skill at `~/.claude/skills/diary/SKILL.md` would hide the new skill").waitFor();
    await code.pressInDialog("Cancel");
    assert(!folder.has(".claude/skills/diary"));
  },

  async "does not say that a cut description stops a skill"({ code }) {
    await code.chooseFromMenu(code.row(2, /essay.*cut/), WHY);
    await code.answer(REQUEST, "");
    await code.dialog(/`essay` does not reach the model as written.*✗ description not whole/s).waitFor();
    await code.pressInDialog("Cancel");
  },

  async "explains a picked skill, and goes to the broken link"({ code }) {
    await code.open("README.md");
    await code.command(`skillsight: ${WHY}`);
    await code.pick("release");
    await code.answer(REQUEST, "");
    await code.dialog(/✗ hidden.*disable-model-invocation/s).waitFor();
    await code.pressInDialog("Go to release/SKILL.md:4");
    await code.showing(".claude/skills/release/SKILL.md");
    await code.cursor("Ln 4,").waitFor();
  },

  async "explains the open skill, with a request"({ code, screenshot }) {
    await code.open(".claude/skills/tides/SKILL.md");
    await code.chooseFromMenu(code.line("Do it."), WHY);
    await code.answer(REQUEST, "when is high water at the harbour");
    await code.dialog(/`tides` is the likely pick.*✓ wins the request/s).waitFor();
    await screenshot("why-fires");
    await code.pressInDialog("OK");
  },

  async "offers the nearest name for one that was typed"({ code }) {
    await code.open("README.md");
    await code.command(`skillsight: ${WHY}`);
    await code.type("Pick a skill, or type any name", "tidez");
    await code.pick('Look for "tidez"');
    await code.answer(REQUEST, "");
    await code.dialog(/✗ not found.*tides/s).waitFor();
    await code.page.keyboard.press("Escape");
  },

  async "remembers the grouping, and goes back to catalogs"({ code, page }) {
    const files = page.locator(".pane-header", { hasText: "demo" });
    await files.click();
    await code.reload();
    await files.click();
    await code.row(1, "Claude Code").waitFor();
    await code.pressInSkillsView("Group by Catalog");
    await code.row(1, "4 skills").waitFor();
    assert.equal(await code.row(2, "diary").count(), 0);

    await code.chooseFromMenu(code.row(2, "release"), WHY);
    await code.answer(REQUEST, "");
    await code.dialog("`release` is not in the listing").waitFor();
    await code.pressInDialog("Cancel");
  },

  async "says that a host sends no descriptions"({ code, folder, screenshot }) {
    folder.write("skillsight.toml", 'hosts = ["codex"]\n');
    await code.pressInSkillsView("Group by Host");
    await code.row(1, "Codex").waitFor();
    await code.row(2, "omit_skill_descriptions").locator(".codicon-info").waitFor();
    await screenshot("hosts-note");
  },
};
