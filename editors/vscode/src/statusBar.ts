// The status bar item: how many skills there are, and how many problems.

import * as vscode from "vscode";
import { counted, problems } from "./counts";
import type { Server, Status } from "./server";

export function showStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  item.name = "skillsight";
  const subscription = server.onDidChange((status) => {
    const { text, label } = present(status);
    item.text = text;
    item.tooltip = `skillsight: ${label}`;
    item.accessibilityInformation = { label: item.tooltip };
    item.command = status.state === "running" ? "skillsight.skills.focus" : "skillsight.showLog";
    item.backgroundColor =
      status.state === "stopped" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    item.show();
  });
  return vscode.Disposable.from(item, subscription);
}

function present(status: Status): { text: string; label: string } {
  switch (status.state) {
    case "starting":
      return { text: "$(loading~spin) skillsight", label: "starting" };
    case "stopped":
      return { text: "$(circle-slash) skillsight", label: "the server is not running" };
    case "running": {
      const { summary } = status.overview;
      const skills = counted(summary.skills, "skill");
      const { errors, warnings } = summary;
      const health = errors + warnings > 0 ? `$(error) ${errors} $(warning) ${warnings}` : "$(check)";
      return { text: `$(mortar-board) ${skills} ${health}`, label: `${skills}, ${problems(summary) || "no problems"}` };
    }
  }
}
