// Finds the server: by setting, then bundled, then on PATH.

import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

export const PATH_SETTING = "skillsight.server.path";

const SUFFIX = process.platform === "win32" ? ".exe" : "";

/** The server's absolute path. Throws a message for the user if there is none. */
export function locateServer(extensionPath: string): string {
  // VS Code withholds an untrusted workspace's value: see restrictedConfigurations in package.json.
  const configured = vscode.workspace.getConfiguration().get<unknown>(PATH_SETTING);
  if (typeof configured === "string" && configured.trim() !== "") {
    return fromSetting(configured.trim());
  }
  const found = program(path.join(extensionPath, "bin", "skillsight")) ?? onPath("skillsight");
  if (found === undefined) {
    throw new Error(
      "The skillsight server was not found. Run 'cargo install --locked --path server' " +
        `in a clone of skillsight, or set ${PATH_SETTING}.`,
    );
  }
  return found;
}

/** A wrong setting is an error, since falling back would quietly run another version. */
function fromSetting(setting: string): string {
  const found = /[\\/]/.test(setting) ? program(absolute(setting)) : onPath(setting);
  if (found === undefined) {
    throw new Error(`${PATH_SETTING} is '${setting}', which is not a program. Correct the setting, or clear it.`);
  }
  return found;
}

function absolute(setting: string): string {
  if (/^~[\\/]/.test(setting)) return path.join(os.homedir(), setting.slice(2));
  if (path.isAbsolute(setting)) return setting;
  // Even in the user's own settings, a relative path names a file that the workspace supplies.
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (folder === undefined || !vscode.workspace.isTrusted) {
    throw new Error(`${PATH_SETTING} is relative, which needs a trusted workspace folder. Give an absolute path.`);
  }
  return path.resolve(folder.uri.fsPath, setting);
}

function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => program(path.join(folder, name)))
    .find((found) => found !== undefined);
}

function program(file: string): string | undefined {
  return [file + SUFFIX, file].find((candidate) => {
    try {
      fs.accessSync(candidate, fs.constants.X_OK);
      return fs.statSync(candidate).isFile();
    } catch {
      return false;
    }
  });
}
