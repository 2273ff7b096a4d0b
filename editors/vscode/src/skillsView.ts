// The Skills view: keeps the tree in step with the server.

import * as vscode from "vscode";
import type { Catalog } from "./protocol";
import { catalogRow, type Row } from "./rows";
import type { Server } from "./server";

export function showSkillsView(server: Server): vscode.Disposable {
  let catalogs: Catalog[] = [];
  const changed = new vscode.EventEmitter<undefined>();
  const view = vscode.window.createTreeView<Row>("skillsight.skills", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) =>
        row ? row.children?.() : catalogs.map((catalog) => catalogRow(catalog, (uri) => server.skill(uri))),
    },
  });
  const subscription = server.onDidChange((status) => {
    catalogs = status.state === "running" ? status.overview.catalogs : [];
    changed.fire(undefined);
    // This chooses what an empty view says: see viewsWelcome in package.json.
    void vscode.commands.executeCommand("setContext", "skillsight.state", status.state);
  });
  void vscode.commands.executeCommand("setContext", "skillsight.active", true);
  return vscode.Disposable.from(view, changed, subscription);
}
