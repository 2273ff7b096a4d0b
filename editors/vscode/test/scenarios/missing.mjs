// No server in the extension, on PATH or at the configured path.

import fs from "node:fs";
import path from "node:path";

export function prepare({ codeServer }) {
  const installed = fs.readdirSync(codeServer.extensions).find((name) => name.startsWith("skillsight."));
  fs.rmSync(path.join(codeServer.extensions, installed, "bin"), { recursive: true });
}

export const steps = {
  async "says how to get the server"({ code }) {
    await code.expectStatus(/not running/);
    await code.showNotifications();
    await code.notification("cargo install").waitFor();
  },

  async "finds it on PATH after a restart"({ code, codeServer, binary }) {
    fs.symlinkSync(binary, path.join(codeServer.bin, "skillsight"));
    await code.command("skillsight: Restart Server");
    await code.expectStatus(/7 skills/);
  },

  async "reports a wrong setting rather than running another server"({ code, folder }) {
    folder.write(".vscode/settings.json", JSON.stringify({ "skillsight.server.path": "./absent" }));
    await code.expectStatus(/not running/);
    await code.showNotifications();
    await code.notification("'./absent', which is not a program").waitFor();
  },
};
