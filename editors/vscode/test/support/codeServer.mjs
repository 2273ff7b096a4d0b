// Installs the extension in code-server and runs it, with everything kept inside one scratch folder.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { until } from "./until.mjs";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "explorer.compactFolders": false,
  "explorer.confirmUndo": "light",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

export function which(name) {
  const candidates = process.env.PATH.split(path.delimiter).map((folder) => path.resolve(folder, name));
  const found = candidates.find((file) => fs.existsSync(file));
  assert(found, `${name} is not on PATH`);
  return found;
}

export class CodeServer {
  // conda's launcher finds its prefix from its own path, and needs the Node that stands beside it.
  #program = fs.realpathSync(which("code-server"));
  #process;

  constructor(home) {
    this.home = home;
    this.extensions = path.join(home, "extensions");
    this.settings = path.join(home, "data/User/settings.json");
    fs.mkdirSync(path.dirname(this.settings), { recursive: true });
    fs.writeFileSync(this.settings, JSON.stringify(SETTINGS));
    // A folder for a test to put programs in. The rest of PATH is cut short, to hide an installed skillsight.
    this.bin = path.join(home, "bin");
    fs.mkdirSync(this.bin);
    const node = path.join(path.dirname(this.#program), "node");
    fs.symlinkSync(fs.existsSync(node) ? node : process.execPath, path.join(this.bin, "node"));
    const PATH = `${this.bin}:/usr/bin:/bin`;
    this.env = { HOME: home, TMPDIR: home, PATH, SHELL: "/bin/sh", EXTENSIONS_GALLERY: "{}" };
    // Extensions get the PATH of a login shell, which /etc/profile may have reset.
    fs.writeFileSync(path.join(home, ".profile"), `export PATH='${PATH}'\n`);
  }

  get #arguments() {
    const folders = ["--user-data-dir", path.join(this.home, "data"), "--extensions-dir", this.extensions];
    return [...folders, "--disable-telemetry", "--disable-update-check"];
  }

  configure(settings) {
    fs.writeFileSync(this.settings, JSON.stringify({ ...SETTINGS, ...settings }));
  }

  install(vsix) {
    execFileSync(this.#program, [...this.#arguments, "--install-extension", vsix], { env: this.env });
  }

  /** Gives the address at which it listens. */
  async start({ trusted }) {
    const flags = ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"];
    flags.push("--disable-getting-started-override", ...(trusted ? ["--disable-workspace-trust"] : []));
    // Detached, it leads a process group, by which its children can be ended too.
    this.#process = spawn(this.#program, [...this.#arguments, ...flags], { env: this.env, detached: true });
    let output = "";
    for (const stream of [this.#process.stdout, this.#process.stderr]) stream.on("data", (text) => (output += text));
    return until(() => {
      const address = output.match(/listening on (http:\/\/127\.0\.0\.1:\d+)\//);
      assert(address, `code-server did not start:\n${output}`);
      return address[1];
    });
  }

  stop() {
    try {
      if (this.#process) process.kill(-this.#process.pid, "SIGKILL");
    } catch (error) {
      if (error.code !== "ESRCH") throw error;
    }
    this.#process = undefined;
  }

  /** What the extension wrote to its log, in every window so far. */
  log() {
    const logs = path.join(this.home, "data/logs");
    const files = fs.existsSync(logs) ? fs.readdirSync(logs, { recursive: true }) : [];
    const ours = files.filter((file) => file.endsWith("-skillsight.log")).sort();
    return ours.map((file) => fs.readFileSync(path.join(logs, file), "utf8")).join("");
  }
}
