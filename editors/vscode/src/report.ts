// The command that shows the server's HTML report in a webview.

import * as vscode from "vscode";
import type { Report } from "./protocol";
import type { Server } from "./server";

/** `server` gives nothing until a skill has woken the extension. */
export function offerReport(server: () => Server | undefined): vscode.Disposable {
  const panels = new Map<string, vscode.WebviewPanel>();

  function open({ label, uri }: Report): vscode.WebviewPanel {
    // The page brings its own content security policy, and needs no file.
    const panel = vscode.window.createWebviewPanel("skillsight.report", `Report: ${label}`, vscode.ViewColumn.Active, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [],
      retainContextWhenHidden: true,
    });
    panels.set(uri, panel);
    panel.webview.onDidReceiveMessage(({ file, line }: { file: string; line: number }) => {
      const selection = new vscode.Range(line - 1, 0, line - 1, 0);
      void vscode.commands.executeCommand("vscode.open", vscode.Uri.joinPath(vscode.Uri.parse(uri), file), { selection });
    });
    panel.onDidDispose(() => panels.delete(uri));
    return panel;
  }

  return vscode.commands.registerCommand("skillsight.showReport", async () => {
    const woken = server();
    const reports = woken ? await woken.reports() : [];
    if (!reports?.length) {
      const reason = reports ? "No skills were found." : "The skillsight server is not running.";
      void vscode.window.showInformationMessage(`There is no report. ${reason}`);
      return;
    }
    const report = await choose(reports);
    if (!report) return;
    const panel = panels.get(report.uri) ?? open(report);
    panel.webview.html = report.html;
    panel.reveal();
  });
}

async function choose(reports: Report[]): Promise<Report | undefined> {
  if (reports.length === 1) return reports[0];
  const items = reports.map((report) => ({
    label: report.label,
    description: vscode.Uri.parse(report.uri).fsPath,
    report,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: "Which workspace?" }))?.report;
}
