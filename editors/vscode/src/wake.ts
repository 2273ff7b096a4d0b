// Keeps the extension idle until there is a skill, a subagent, a command or a plugin to check.

import * as vscode from "vscode";

const OTHERS = ".claude-plugin/*.json,.claude/agents/*.md,.claude/commands/*.md";
const SKILLS = `**/{SKILL.md,skill.md,${OTHERS}}`;
// A folder that is moved in is reported as one event, with none for its files.
const ARRIVALS = `**/{SKILL.md,skill.md,skills,skills/*,${OTHERS}}`;

/** Calls `wake` once, when the workspace first holds a skill or one is opened. */
export function onFirstSkill(wake: () => void): vscode.Disposable {
  let waiting = true;
  const watcher = vscode.workspace.createFileSystemWatcher(ARRIVALS, false, true, true);
  const subscriptions = vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(search),
    vscode.workspace.onDidChangeWorkspaceFolders(search),
    vscode.workspace.onDidOpenTextDocument(consider),
    { dispose: () => (waiting = false) },
  );

  function found(): void {
    if (!waiting) return;
    subscriptions.dispose();
    wake();
  }

  function consider({ uri }: vscode.TextDocument): void {
    if (uri.scheme === "file" && /\/(SKILL|skill)\.md$/.test(uri.path)) found();
  }

  async function search(): Promise<void> {
    const skills = await vscode.workspace.findFiles(SKILLS, "**/node_modules/**", 1);
    if (skills.length > 0) found();
  }

  vscode.workspace.textDocuments.forEach(consider);
  void search();
  return subscriptions;
}
