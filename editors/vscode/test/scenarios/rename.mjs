// Renaming a skill that a link leads to, with F2 and in the Explorer, taking that back, and deleting it.

import assert from "node:assert/strict";
import fs from "node:fs";
import { until } from "../support/until.mjs";

const files = (name) => [`skills/${name}/SKILL.md`, `skills/${name}/routing-eval.jsonl`, "skills/RESOLVER.md"];
let original;
const renamed = (name) => original.map((text) => text.replace(/(?<=name: |skills\/|skill": ")rollback/g, name));

export function prepare({ folder }) {
  folder.write("skills/rollback/routing-eval.jsonl", '{"intent": "please roll back now", "expected_skill": "rollback"}\n');
  fs.mkdirSync(folder.path(".claude/skills"), { recursive: true });
  fs.symlinkSync("../../skills/rollback", folder.path(".claude/skills/rollback"));
  original = files("rollback").map((file) => folder.read(file));
}

/** With nothing saved by hand, the disk has the skill under this name alone. */
async function expectSaved({ code, folder }, name) {
  await until(async () => {
    assert.deepEqual(files(name).map((file) => folder.read(file)), renamed(name));
    assert.deepEqual(fs.readdirSync(folder.path(".claude/skills")), [name]);
    assert.equal(fs.readlinkSync(folder.path(`.claude/skills/${name}`)), `../../skills/${name}`);
    assert.equal(await code.unsavedTabs.count(), 0);
  });
}

/** And so has the server. */
async function expectName(context, name) {
  const rows = context.code.row(2, /rollback|undo-deploy|revert/).locator(".label-name");
  await expectSaved(context, name);
  await until(async () => assert.deepEqual(await rows.allInnerTexts(), [name]));
  await context.code.expectStatus(/7 skills/);
}

/** Types a word, which is one step to undo, then undoes and redoes it. */
async function typeUndoAndRedo({ code, page }) {
  await page.keyboard.type("Mine");
  await code.line("Mine").waitFor();
  await page.keyboard.press("Control+z");
  await code.line("Mine").waitFor({ state: "detached" });
  await page.keyboard.press("Control+y");
  await code.line("Mine").waitFor();
}

export const steps = {
  async "saves the whole rename, and repoints the link"(context) {
    const { code, page } = context;
    await code.expectStatus(/7 skills/);
    await code.status.click();
    await page.locator(".pane-header", { hasText: "demo" }).click();
    await code.open("skills/rollback/SKILL.md");
    await code.goTo(2, 9);
    await code.status.evaluate((status) => {
      const counts = (globalThis.counts = new Set());
      const note = () => counts.add(/\d+ skills/.exec(status.textContent)?.[0]);
      new globalThis.MutationObserver(note).observe(status, { subtree: true, childList: true, characterData: true });
    });

    await code.rename("undo-deploy");
    await code.showing("skills/undo-deploy/SKILL.md");
    await expectName(context, "undo-deploy");
  },

  async "takes all of it back with one Ctrl+Z"(context) {
    await context.page.keyboard.press("Control+z");
    await context.code.showing("skills/rollback/SKILL.md");
    await expectName(context, "rollback");
  },

  async "redoes it from the resolver"(context) {
    await context.code.open("skills/RESOLVER.md");
    await context.page.keyboard.press("Control+y");
    await expectName(context, "undo-deploy");
  },

  async "undoes and redoes two renames in a row"(context) {
    const { code, page } = context;
    await code.open("skills/undo-deploy/SKILL.md");
    await code.goTo(2, 9);
    await code.rename("revert");
    await expectName(context, "revert");

    for (const name of ["undo-deploy", "rollback"]) {
      await page.keyboard.press("Control+z");
      await code.showing(`skills/${name}/SKILL.md`);
      await expectName(context, name);
    }

    // VS Code forgets what a file could redo when an undo moves it.
    await code.open("skills/RESOLVER.md");
    for (const [key, name] of [["y", "undo-deploy"], ["y", "revert"], ["z", "undo-deploy"]]) {
      await page.keyboard.press(`Control+${key}`);
      await expectName(context, name);
    }
  },

  async "saves the edits of a move in the Explorer, of its undoing and of its redoing"(context) {
    const { code, page } = context;
    await page.locator(".pane-header", { hasText: "demo" }).click();
    await code.renameInExplorer("skills/undo-deploy/SKILL.md", "skills/undo-deploy", "revert");
    await code.pressInDialog("OK");
    await expectSaved(context, "revert");

    for (const [key, name] of [["z", "undo-deploy"], ["y", "revert"], ["z", "undo-deploy"]]) {
      await code.command("File: Focus on Files Explorer");
      await page.keyboard.press(`Control+${key}`);
      await expectSaved(context, name);
    }

    await page.locator(".pane-header", { hasText: "demo" }).click();
    await expectName(context, "undo-deploy");
  },

  async "saves the undoing of a rename that moves nothing"({ code, folder, page }) {
    const gates = ["skills/test-gate/SKILL.md", "skills/smoke-gate/SKILL.md"];
    const expectLane = (lane) =>
      until(() => assert.deepEqual(gates.map((file) => /tests-\w+/.exec(folder.read(file))[0]), [lane, lane]));

    await code.open(gates[0]);
    await code.goTo(8, 7);
    await code.rename("tests-green");
    await expectLane("tests-green");

    // The disk has the text before VS Code knows that its save is over, and an undo in between is lost.
    await code.open(gates[1]);
    await until(async () => assert.equal(await code.unsavedTabs.count(), 0));
    await page.keyboard.press("Control+z");
    await expectLane("tests-pass");
  },

  async "does not take the redoing of the user's typing for that of the rename"(context) {
    const { code, folder, page } = context;
    const gate = "skills/test-gate/SKILL.md";
    const saved = folder.read(gate);
    const expectNoneUnsaved = () => until(async () => assert.equal(await code.unsavedTabs.count(), 0));

    await code.open(gate);
    await expectNoneUnsaved();
    await page.keyboard.press("Control+End");
    await typeUndoAndRedo(context);

    // A save takes a while, so one that the redo set off shows only once a later one is over.
    await code.open("skills/smoke-gate/SKILL.md");
    await page.keyboard.press("Control+End");
    await page.keyboard.type("Later");
    await page.keyboard.press("Control+s");
    await until(() => assert.match(folder.read("skills/smoke-gate/SKILL.md"), /Later/));
    await code.open(gate);
    assert.equal(folder.read(gate), saved);

    await code.command("File: Revert File");
    await expectNoneUnsaved();
  },

  async "renames from a tab that was opened through the link"(context) {
    await context.code.open(".claude/skills/undo-deploy/SKILL.md");
    await context.code.goTo(2, 9);
    await context.code.rename("revert");
    await expectName(context, "revert");
  },

  async "never counted a skill too many"({ page }) {
    assert(!(await page.evaluate("counts.has('8 skills')")));
  },

  async "offers a loose mention to confirm, and leaves it unless it is ticked"({ code, folder, page }) {
    folder.write("NOTES.md", "Is `/revert` up?\n");
    await code.open("NOTES.md");
    await code.open("skills/revert/SKILL.md");
    await code.goTo(2, 9);
    await code.rename("go-back");

    const preview = page.locator(".bulk-edit-panel");
    const tick = (file) => preview.locator(".monaco-list-row", { hasText: file }).first().locator("input");
    assert(!(await tick("NOTES.md").isChecked()));
    assert(await tick("RESOLVER.md").isChecked());
    await preview.getByRole("button", { name: "Apply" }).click();

    await until(() => {
      assert.match(folder.read("skills/go-back/SKILL.md"), /name: go-back/);
      assert.match(folder.read("skills/RESOLVER.md"), /skills\/go-back/);
    });
    assert.equal(folder.read("NOTES.md"), "Is `/revert` up?\n");
  },

  async "does not save the user's typing in a file that was left unticked, even when it is redone"(context) {
    const { code, folder, page } = context;
    await code.open("NOTES.md");
    await typeUndoAndRedo(context);
    await code.open("skills/go-back/SKILL.md");
    await page.keyboard.press("Control+z");

    await until(async () => {
      assert.deepEqual(files("revert").map((file) => folder.read(file)), renamed("revert"));
      assert.deepEqual(await code.unsavedTabs.locator(".label-name").allInnerTexts(), ["NOTES.md"]);
    });
    assert.equal(folder.read("NOTES.md"), "Is `/revert` up?\n");
  },

  async "drops a deleted skill from the view, though its file is still open"({ code, folder }) {
    fs.rmSync(folder.path("skills/revert"), { recursive: true });
    await code.expectStatus(/6 skills/);
    await code.row(2, "revert").waitFor({ state: "detached" });
    await code.showing("skills/revert/SKILL.md");
  },
};
