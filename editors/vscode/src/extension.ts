// The entry point: wires the parts together.

import * as vscode from "vscode";
import { PATH_SETTING } from "./locate";
import { askForNewSkill } from "./newSkill";
import { RenameSaver } from "./renameSaver";
import { withoutRepeats } from "./repeats";
import { offerReport } from "./report";
import type { Row } from "./rows";
import { Server } from "./server";
import { showSkillsView } from "./skillsView";
import { showStatusBar } from "./statusBar";
import { showTests } from "./testing";
import { offerToSilenceValidator } from "./validator";
import { onFirstSkill } from "./wake";
import { askWhichSkill } from "./whichSkill";
import { askWhy } from "./why";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("skillsight");
  const start = () => (server ??= wake(context, log)).restart();
  const running = async () => {
    if (!server) await start();
    return (server ??= wake(context, log));
  };
  log.appendLine("Waiting for a SKILL.md");
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("skillsight.new", () => askForNewSkill(running)),
    vscode.commands.registerCommand("skillsight.route", () => askWhichSkill(server)),
    vscode.commands.registerCommand("skillsight.why", (from?: Row | vscode.Uri) => askWhy(server, from)),
    vscode.commands.registerCommand("skillsight.restart", start),
    vscode.commands.registerCommand("skillsight.showLog", () => {
      log.show();
    }),
    offerReport(() => server),
    onFirstSkill(() => {
      if (!server) void start();
    }),
  );
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}

function wake(context: vscode.ExtensionContext, log: vscode.OutputChannel): Server {
  const renames = new RenameSaver();
  const woken = new Server(context.extensionPath, log, { ...withoutRepeats, ...renames.middleware });
  context.subscriptions.push(
    renames,
    showSkillsView(woken, context.workspaceState),
    showStatusBar(woken),
    showTests(woken, context.extensionPath),
    offerToSilenceValidator(context.globalState),
    // Granting trust also comes this way, if it uncovers the workspace's own value.
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PATH_SETTING)) void woken.restart();
    }),
  );
  return woken;
}
