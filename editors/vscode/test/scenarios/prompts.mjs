// New Skill and Which Skill Handles, when the answer is no.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";

const DESCRIPTION = "Predicts tides.";

export const steps = {
  async "asks again for a request without words"({ code }) {
    await code.expectStatus(/7 skills/);
    await code.command("skillsight: Which Skill Handles");
    await code.answer("as a user would put it", "???");
    await code.prompt.getByText("with words in it").waitFor();
    assert.equal(await code.dialog().count(), 0);
  },

  async "says that nothing fits"({ code }) {
    await code.answer("with words in it", "bake a cake");
    await code.notification("No skill fits this request").waitFor();
    assert(!(await code.prompt.isVisible()));
  },

  async "refuses an unsaved resolver before the first question"({ code, page }) {
    await code.open("skills/RESOLVER.md");
    await code.goTo(2, 1);
    await page.keyboard.type("x");
    await code.command("skillsight: New Skill");
    await code.dialog("RESOLVER.md has unsaved changes").waitFor();
    await code.pressInDialog("OK");
    await code.command("File: Revert File");
    await code.unsavedTabs.waitFor({ state: "detached" });
  },

  async "refuses a taken name as it is typed"({ code }) {
    await code.command("skillsight: New Skill");
    await code.answer("Its name", "rollback");
    await code.prompt.getByText("is taken by skills/rollback/SKILL.md").waitFor();
    await code.answer("is taken", "tide-table");
  },

  async "names the request that goes elsewhere, as `route` does"({ code, folder, binary }) {
    await code.answer("What it does", DESCRIPTION);
    await code.answer("Phrases that a user", "high water, undo the deploy");
    await code.pick("shell");
    await code.dialog('"undo the deploy" now goes to `rollback`').waitFor();
    await code.pressInDialog("Cancel");

    const answer = execFileSync(binary, ["route", "--format", "json", "undo the deploy"], { cwd: folder.root });
    assert.deepEqual(JSON.parse(answer).matched, ["rollback"]);
  },

  async "keeps the answers for the next try"({ code, page, folder }) {
    await code.command("skillsight: New Skill");
    for (const question of ["Its name", "What it does"]) {
      await code.prompt.getByText(question).waitFor();
      await page.keyboard.press("Enter");
    }
    await code.answer("Phrases that a user", "high water");
    await page.getByPlaceholder("The language of its script").press("Enter");
    await code.showing("skills/tide-table/SKILL.md");
    assert(folder.read("skills/tide-table/SKILL.md").includes(DESCRIPTION));
    assert(folder.has("skills/tide-table/scripts/tide-table.sh"));
  },
};
