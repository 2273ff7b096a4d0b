// The offer to silence VS Code's own validator.

import assert from "node:assert/strict";
import fs from "node:fs";
import { until } from "../support/until.mjs";

const OFFER = "VS Code's own validator";
const WARNING = "'triggers' is not supported";

/** The validator can miss a file that was opened while it was starting, so this goes back and forth. */
async function provokeValidator(code) {
  await code.expectStatus(/7 skills/);
  await code.showProblems("triggers");
  await until(async () => {
    await code.command("View: Close All Editors");
    await code.open("skills/meeting-notes/SKILL.md");
    await code.problem(WARNING).waitFor({ timeout: 5000 });
  });
}

export function prepare({ folder }) {
  folder.write(".vscode/settings.json", JSON.stringify({ "files.associations": { "*.note": "markdown" } }));
}

const associations = (text) => JSON.parse(text)["files.associations"];

export const steps = {
  async "offers to silence it, and changes nothing unasked"({ code, folder, codeServer }) {
    await provokeValidator(code);
    await code.showNotifications();
    await code.notification(OFFER).waitFor();
    assert.equal(associations(fs.readFileSync(codeServer.settings, "utf8")), undefined);
    assert.deepEqual(associations(folder.read(".vscode/settings.json")), { "*.note": "markdown" });
  },

  async "silences it when asked, and keeps other associations"({ code, folder }) {
    await code.notification(OFFER).getByRole("button", { name: "In This Workspace" }).click();
    const expected = { "*.note": "markdown", "SKILL.md": "markdown" };
    await until(() => assert.deepEqual(associations(folder.read(".vscode/settings.json")), expected));
    await code.problem(WARNING).waitFor({ state: "detached" });
    await code.editor.locator(".squiggly-error, .squiggly-warning").first().waitFor();
  },

  async "does not offer again"({ code, folder, codeServer }) {
    folder.write(".vscode/settings.json", "{}");
    await code.reload();
    await provokeValidator(code);
    // A round trip through the extension, by which time it has seen the warning.
    const starts = () => codeServer.log().match(/^Starting /gm).length;
    const before = starts();
    await code.command("skillsight: Restart Server");
    await until(() => assert(starts() > before));
    await code.showNotifications();
    assert.equal(await code.notification(OFFER).count(), 0);
  },
};
