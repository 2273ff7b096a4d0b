// What the editor shows leads to its source, tells skills apart, and says nothing twice.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { until } from "../support/until.mjs";

const skill = (name, description, more = "") => `---\nname: ${name}\ndescription: ${description}\n${more}---\n\nAsk first.\n`;

export function prepare({ folder, binary }) {
  fs.rmSync(folder.path("skillsight.toml"));
  execFileSync(binary, ["init"], { cwd: folder.root, stdio: "ignore" });
  fs.appendFileSync(folder.path("skillsight.toml"), 'checklist = "skillify"\n');

  folder.write("skills/home/diary/SKILL.md", skill("diary", "Keeps the family's plans."));
  folder.write("skills/work/diary/SKILL.md", skill("diary", "Logs billable hours.", "\n"));
  folder.write("skills/harness/SKILL.md", "---\nname: harness\n---\n");
  folder.write("skills/release/SKILL.md", skill("release", "Tags a version.", "disable-model-invocation: true\n"));
}

export const steps = {
  async "names the folders of namesakes, and has a row that opens each finding"({ code, page }) {
    await code.expectStatus(/11 skills/);
    await code.status.click();
    await page.locator(".pane-header", { hasText: "demo" }).click();
    await code.row(2, "skills/home/diary").waitFor();
    await code.toggle(code.row(2, "skills/work/diary"));
    await code.row(3, "duplicate-name").click();
    await code.showing("skills/work/diary/SKILL.md");
    await code.cursor("Ln 2,").waitFor();
    await code.toggle(code.row(2, "skills/work/diary"));
  },

  async "leaves out the baseline's findings, and counts the checklist's rows"({ code }) {
    await code.row(2, "room-booking").locator(".codicon-pass").waitFor();
    await code.toggle(code.row(2, "room-booking"));
    await code.toggle(code.row(3, "Checklist"));
    assert.equal(await code.row(3, "orphan-skill").count(), 0);

    const [passed, total] = /(\d+)\/(\d+)/.exec(await code.row(3, "Checklist").innerText()).slice(1).map(Number);
    await until(async () => {
      await code.row(4, "Not counted").waitFor();
      assert.equal(await code.row(4, /(?<!un)met:/).locator(".codicon-pass").count(), passed);
      assert.equal(await code.row(4, "unmet:").locator(".codicon-error").count(), total - passed);
    });
  },

  async "lists no key twice"({ code, page }) {
    await code.open("skills/work/diary/SKILL.md");
    await code.goTo(4, 1);
    await page.keyboard.type("a");
    await page.keyboard.press("Control+Space");
    const labels = page.locator(".suggest-widget .monaco-list-row .label-name");
    await labels.getByText("applies-to").waitFor();
    const keys = await labels.allInnerTexts();
    assert.equal(keys.filter((key) => key === "argument-hint").length, 1, keys.join());
    await code.command("File: Revert File");
  },

  async "explains a key once"({ code }) {
    const paragraphs = (await code.hover(3, 3, "Read by")).split("\n").filter((line) => line.trim());
    assert.equal(paragraphs.length, 2, paragraphs.join("\n"));
  },

  async "renames one of two namesakes"({ code, folder }) {
    await code.goTo(2, 8);
    await code.applyAction("Rename the skill and its folder to");
    await until(() => assert.match(folder.read("skills/work/work-diary/SKILL.md"), /^name: work-diary$/m));
    assert.match(folder.read("skills/home/diary/SKILL.md"), /^name: diary$/m);
  },

  async "leaves the cursor on a placeholder where a route has no good phrase"({ code, page, folder }) {
    await code.open("skills/harness/SKILL.md");
    await code.goTo(2, 8);
    await code.applyAction("Add harness to the resolver");
    await code.showing("skills/RESOLVER.md");
    await code.cursor("selected").waitFor();
    await page.keyboard.type("saddle up");
    await code.saveUntil(() => assert.match(folder.read("skills/RESOLVER.md"), /\| "saddle up" \| `skills\/harness/));
  },

  async "says that a model is not told of a skill for people only"({ code }) {
    await code.open("skills/release/SKILL.md");
    await code.editor.locator(".codelens-decoration", { hasText: /started.only.by.name.·.not.listed/ }).waitFor();
  },

  async "opens a finding of the report at its line"({ code }) {
    await code.command("skillsight: Show Report");
    await code.webview.locator("#findings tr", { hasText: "travel-booking" }).locator("a[data-file]").click();
    await code.showing("skills/RESOLVER.md");
    await code.cursor(/Ln 12,/).waitFor();
  },
};
