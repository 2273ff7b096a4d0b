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
};
