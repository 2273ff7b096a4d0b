// The Testing view.

import assert from "node:assert/strict";
import fs from "node:fs";
import { until } from "../support/until.mjs";

const TEST = "skills/room-booking/tests/test_rooms.sh";

export function prepare({ folder, codeServer }) {
  codeServer.configure({ "terminal.integrated.gpuAcceleration": "off" });
  fs.rmSync(folder.path("skills/rollback/tests"), { recursive: true, force: true });
  fs.rmSync(folder.path("skills/rollback/routing-eval.jsonl"), { force: true });
  // The demo's own tests need pytest, which is not on this editor's PATH.
  fs.rmSync(folder.path("skills/room-booking/tests"), { recursive: true });
  folder.write(TEST, "touch ran\n");
}

export const steps = {
  async "runs a skill's tests, and shows that they passed"({ code, folder }) {
    await code.expectStatus(/7 skills/);
    await code.showTests("room-booking");
    await code.runTest("room-booking");
    await until(() => assert(folder.has("ran")));
    await code.test(/^room-booking \(Passed\)/).waitFor();
  },

  async "names the skill in Test Results"({ code, page }) {
    await code.runTest("rollback");
    await code.command("Test Results: Focus on Test Results View");
    await until(async () => assert.match(await page.locator(".panel .xterm-rows").innerText(), /^rollback:\sno\stests\s*$/));
  },

  async "shows that they failed"({ code, folder }) {
    folder.write(TEST, "exit 1\n");
    await code.runTest("room-booking");
    await code.test(/^room-booking \(Failed\)/).waitFor();
  },
};
