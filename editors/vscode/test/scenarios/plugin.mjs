// A plugin in the Skills view, renaming its parts, and typing in its manifest.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { until } from "../support/until.mjs";

const SKILL = "skills/tide-table/SKILL.md";

export function prepare({ folder }) {
  fs.rmSync(folder.root, { recursive: true });
  folder.write(".claude-plugin/plugin.json", '{"name": "deck"}\n');
  folder.write("agents/pilot.md", "---\nname: pilot\ndescription: Brings the ship in.\n---\n\nSteer.\n");
  folder.write("skills/tide-table/scripts/tide.sh", "#!/bin/sh\n", 0o755);
  folder.write("commands/moor-up.md", 'Call `Task(subagent_type="deck:pilot")`.\n');
  folder.write(
    SKILL,
    "---\nname: tide-table\ndescription: Predicts high water.\ncontext: fork\nagent: pilot\n---\n\nA pilot boards. Run `scripts/tide.sh`, then run `/deck:moor-up`.\n",
  );
}

export const steps = {
  async "shows the plugin with what it ships"({ code, page }) {
    await code.expectStatus(/1 skill/);
    await code.status.click();
    await page.locator(".pane-header", { hasText: "demo" }).click();
    await code.toggle(code.row(1, "plugin, 1 skill, 1 subagent, 1 command"));
    await code.row(2, "/deck:moor-up").waitFor();
    await code.row(2, "deck:pilot").click();
    await code.showing("agents/pilot.md");
  },

  async "renames the subagent from a skill that forks into it"({ code, folder }) {
    await code.open(SKILL);
    assert.match(await code.hover(5, 10, "Brings the ship in."), /commands\/moor-up\.md/);
    await code.goTo(5, 10);
    await code.rename("harbour-pilot");

    await until(() => {
      assert.match(folder.read("agents/harbour-pilot.md"), /name: harbour-pilot/);
      assert.match(folder.read("commands/moor-up.md"), /"deck:harbour-pilot"/);
      assert.match(folder.read(SKILL), /agent: harbour-pilot\n[^]*A pilot boards/);
    });
    assert(!folder.has("agents/pilot.md"));
    await code.row(2, "deck:harbour-pilot").waitFor();
  },

  async "saves what follows from renaming a command or a script in the Explorer"({ code, folder, page }) {
    const original = folder.read(SKILL);
    const expectSaved = (file, text) =>
      until(async () => {
        assert(folder.has(file));
        assert.equal(folder.read(SKILL), text);
        assert.equal(await code.unsavedTabs.count(), 0);
      });

    for (const [file, from, to] of [["commands/moor-up.md", "moor-up", "tie-up"], ["skills/tide-table/scripts/tide.sh", "tide.sh", "ebb.sh"]]) {
      await code.renameInExplorer(file, file, path.basename(file).replace(from, to));
      await code.pressInDialog("OK");
      await expectSaved(file.replace(from, to), original.replace(from, to));

      await code.command("File: Focus on Files Explorer");
      await page.keyboard.press("Control+z");
      await expectSaved(file, original);
    }
    await page.locator(".pane-header", { hasText: "demo" }).click();
  },

  async "hears of the manifest before it is saved"({ code, page }) {
    await code.open(".claude-plugin/plugin.json");
    await code.goTo(1, 11);
    await page.keyboard.type("fore");
    await code.row(1, "foredeck").waitFor();
  },

  async "mends a marketplace that Claude Code would refuse"({ code, folder, page }) {
    const file = ".claude-plugin/marketplace.json";
    folder.write(file, '{"name": "fleet", "owner": {"name": "Fleet"}, "plugins": [\n{"source": "galley", "name": "galley"}]}\n');
    folder.write("galley/.claude-plugin/plugin.json", '{"name": "galley"}\n');

    await code.open(file);
    await code.hover(2, 15, "cannot install the plugin");
    await page.keyboard.press("Escape");
    await code.goTo(2, 15);
    await code.applyAction("./galley");
    await page.keyboard.press("Control+s");
    await until(() => assert.match(folder.read(file), /"source": "\.\/galley"/));
  },
};
