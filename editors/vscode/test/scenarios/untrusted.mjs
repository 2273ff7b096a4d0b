// A workspace that names a server of its own.

import assert from "node:assert/strict";
import { until } from "../support/until.mjs";

export const trusted = false;

export function prepare({ folder, binary }) {
  folder.write("server.sh", `#!/bin/sh\ntouch '${folder.path("ran")}'\nexec '${binary}' "$@"\n`, 0o755);
  folder.write(".vscode/settings.json", JSON.stringify({ "skillsight.server.path": folder.path("server.sh") }));
}

export const steps = {
  async "checks skills without running the workspace's server"({ code, page, folder }) {
    await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor();
    await code.expectStatus(/7 skills/);
    await code.open("skills/room-booking/SKILL.md");
    await code.editor.locator(".squiggly-error").waitFor();
    assert(!folder.has("ran"));
    assert.equal(await page.locator(".activitybar .codicon-test-view-icon").count(), 0);
  },

  async "runs it once the workspace is trusted"({ code, page, folder }) {
    await code.command("Workspaces: Manage Workspace Trust");
    await page.locator(".workspace-trust-editor").getByRole("button", { name: /^Trust\b/ }).first().click();
    await until(() => assert(folder.has("ran")));
    await code.expectStatus(/7 skills/);
    await page.locator(".activitybar .codicon-test-view-icon").waitFor();
  },
};
