// An ordinary project: each finding has a fix that clears it, and a sound skill is left in peace.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { until } from "../support/until.mjs";

const fileOf = (name) => `.claude/skills/${name}/SKILL.md`;
const skill = (name, description, body, more = "") =>
  `---\nname: ${name}\ndescription: ${description}\n${more}---\n\n${body}\n`;

const DESCRIPTIONS = {
  changelog: "Writes the changelog from the merged pull requests.",
  deploy: "Ships the current branch to staging.",
  "review-pr": "Reviews a pull request against the team's conventions.",
  "triage-bug": "Reproduces a reported bug and finds its owner.",
};

const MIGRATION = `# Add a migration

1. Write the change, and the statement that undoes it.
2. Try both on an empty database.
3. Update \`db/schema.sql\` to match.`;

export function prepare({ folder, codeServer }) {
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...words) => execFileSync("git", [...identity, ...words], { cwd: folder.root, env: codeServer.env, stdio: "pipe" });

  fs.rmSync(folder.root, { recursive: true });
  for (const [name, description] of Object.entries(DESCRIPTIONS)) {
    folder.write(fileOf(name), skill(name, description, "Ask first."));
  }
  folder.write(fileOf("migrate"), skill("migrate", "Changes the database's tables. Use for a new column.", MIGRATION));
  folder.write("db/schema.sql", "create table orders (id integer primary key);\n");

  git("init");
  git("add", ".");
  git("commit", "-m", "Start");
  git("mv", "db", "data");
  git("commit", "-m", "Rename the folder");
}

/** Applies a fix at a position of the open file, and sees its finding go. */
async function follow(code, [line, column], title, rule) {
  await code.showProblems(rule);
  await code.problem(rule).waitFor();
  await code.editor.click();
  await code.goTo(line, column);
  await code.applyAction(title);
  await code.problem(rule).waitFor({ state: "detached" });
}

export const steps = {
  async "catches a stale path, and follows the move"({ code, page, folder, screenshot }) {
    await code.expectStatus(/5 skills/);
    await code.status.click();
    await page.locator(".pane-header", { hasText: "demo" }).click();
    await code.row(2, "migrate").locator(".codicon-warning").waitFor();
    await code.toggle(code.row(2, "migrate"));
    await code.showProblems("");
    await code.row(3, "stale-path").click();
    await code.showing(fileOf("migrate"));
    await code.goTo(10, 12);
    await code.findAction("Write the new path");
    await screenshot("vscode");

    await code.applyAction("Write the new path");
    await code.saveUntil(() => assert.match(folder.read(fileOf("migrate")), /`data\/schema\.sql`/));
  },

  async "says nothing of a checklist that the project does not use"({ code }) {
    await code.row(3, "No problems").waitFor();
    assert.equal(await code.row(3, "Checklist").count(), 0);

    const lens = await code.editor.locator(".codelens-decoration", { hasText: "tokens" }).innerText();
    assert.doesNotMatch(lens + (await code.hover(2, 9, "Cost:")), /audit|skillify|\d\/\d/i);
  },

  async "adds a skill to the README's table"({ code, folder }) {
    const row = (name, words) => `| [${name}](${fileOf(name)}) | ${words} |\r\n`;
    const head = "| Skill | What it does |\r\n|---|---|\r\n";
    const rows = Object.entries(DESCRIPTIONS).map((entry) => row(...entry));
    folder.write("README.md", head + rows.join(""));

    await follow(code, [2, 9], "Add migrate to the list in README.md", "unlisted-skill");
    const added = row("migrate", "Changes the database's tables.");
    await code.saveUntil(() => assert.equal(folder.read("README.md"), head + rows.toSpliced(2, 0, added).join("")));
  },

  async "lists another pack's skills in new settings, and then in those"({ code, folder }) {
    const body = "Call `Skill(pdf-forms)`.\nCall `Skill(slack-post)`.";
    folder.write(fileOf("deploy"), skill("deploy", DESCRIPTIONS.deploy, body, "disable-model-invocation: true\n"));

    await code.open(fileOf("deploy"));
    await follow(code, [7, 14], "Add `pdf-forms` to `external`", "pdf-forms");
    await code.open(fileOf("deploy"));
    await follow(code, [8, 14], "Add `slack-post` to `external`", "slack-post");
    await code.saveUntil(() => assert.equal(folder.read("skillsight.toml"), 'external = ["pdf-forms", "slack-post"]\n'));
  },

  async "names the skill on the button that leads to it"({ code }) {
    await code.open(fileOf("deploy"));
    await code.command("skillsight: Why Did This Skill Not Fire?");
    await code.answer("The request that should have fired it", "");
    await code.pressInDialog("Go to deploy/SKILL.md:4");
    await code.cursor("Ln 4,").waitFor();
  },

  async "offers true and false once, for its own keys and for VS Code's"({ code, page }) {
    const labels = page.locator(".suggest-widget.visible .monaco-list-row .label-name");
    for (const key of ["user-invocable", "mutating"]) {
      await code.goTo(4, 1);
      await page.keyboard.press("Control+Shift+Enter");
      await page.keyboard.insertText(`${key}: `);
      await page.keyboard.press("Control+Space");
      await labels.getByText("false").first().waitFor();
      assert.deepEqual((await labels.filter({ hasText: /^(true|false)$/ }).allInnerTexts()).sort(), ["false", "true"]);
    }
    await code.command("File: Revert File");
  },

  async "names a rival once"({ code, folder }) {
    const fixture = { intent: "reproduce this reported bug", expected_skill: "deploy" };
    folder.write(fileOf("deploy"), skill("deploy", "Ships the fix for a bug to staging.", "Ask first."));
    folder.write(".claude/skills/deploy/routing-eval.jsonl", `${JSON.stringify(fixture)}\n`);

    const text = await code.hover(3, 20, "Competes for requests");
    assert.equal(text.match(/triage-bug/g).length, 1, text);
  },

  async "shows the factory's agents, and counts its unwired gate apart"({ code, folder }) {
    fs.cpSync(path.join(import.meta.dirname, "../../../../fixtures/factory"), folder.root, { recursive: true });
    await code.expectStatus(/10 skills/);
    await code.command("skillsight: Show Report");

    const grid = code.webview.locator("#agents");
    await until(async () => {
      assert.deepEqual(await grid.locator("th").allTextContents(), ["Lane", "builder", "release-engineer", "reviewer"]);
      const gaps = await grid.getByText("gap", { exact: true }).count();
      assert.match(await grid.innerText(), new RegExp(`: ${gaps} gaps, 1 unwired gate and 0 collisions`));
    });
  },
};
