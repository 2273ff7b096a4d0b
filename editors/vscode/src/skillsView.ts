// The Skills view: keeps the tree in step with the server, grouped by catalog or by host.

import * as vscode from "vscode";
import { hostRows, problemRow } from "./hostRows";
import type { Catalog, Plugin } from "./protocol";
import { catalogRow, pluginRow, type Row } from "./rows";
import { describe, type Server } from "./server";

/** The key of both the stored choice and the context that picks the title bar's button. */
const BY_HOST = "skillsight.byHost";

export function showSkillsView(server: Server, memory: vscode.Memento): vscode.Disposable {
  let catalogs: Catalog[] = [];
  let plugins: Plugin[] = [];
  let byHost = memory.get(BY_HOST, false);
  const changed = new vscode.EventEmitter<undefined>();

  // VS Code asks only while the view shows, so personal folders are read only for someone who is looking.
  async function topRows(): Promise<Row[]> {
    if (!byHost) {
      const load = (uri: string) => server.skill(uri);
      return [...catalogs.map((it) => catalogRow(it, load)), ...plugins.map((it) => pluginRow(it, load))];
    }

    try {
      return hostRows(await server.listings());
    } catch (error) {
      return [problemRow(`Could not list the skills: ${describe(error)}`)];
    }
  }

  async function group(wanted: boolean): Promise<void> {
    byHost = wanted;
    setContext(BY_HOST, byHost);
    changed.fire(undefined);
    await memory.update(BY_HOST, byHost);
    await vscode.commands.executeCommand("skillsight.skills.focus");
  }

  const view = vscode.window.createTreeView<Row>("skillsight.skills", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => (row ? row.children?.() : topRows()),
    },
  });
  setContext(BY_HOST, byHost);
  setContext("skillsight.active", true);

  return vscode.Disposable.from(
    view,
    changed,
    server.onDidChange((status) => {
      catalogs = status.state === "running" ? status.overview.catalogs : [];
      plugins = status.state === "running" ? status.overview.plugins : [];
      changed.fire(undefined);
      // This chooses what an empty view says: see viewsWelcome in package.json.
      setContext("skillsight.state", status.state);
    }),
    vscode.commands.registerCommand("skillsight.groupByHost", () => group(true)),
    vscode.commands.registerCommand("skillsight.groupByCatalog", () => group(false)),
    vscode.commands.registerCommand("skillsight.refresh", () => {
      changed.fire(undefined);
    }),
  );
}

function setContext(key: string, value: string | boolean): void {
  void vscode.commands.executeCommand("setContext", key, value);
}
