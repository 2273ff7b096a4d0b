// VS Code's own validator flags keys that other hosts read. This offers, once, to turn it off.

import * as vscode from "vscode";

const OFFERED = "offeredToSilenceValidator";
const KEYS = ["triggers", "writes_to"];
const EVERYWHERE = "Silence Everywhere";
const HERE = "In This Workspace";

export function offerToSilenceValidator(memory: vscode.Memento): vscode.Disposable {
  function check(): void {
    if (memory.get(OFFERED)) return;
    const key = vscode.workspace.textDocuments.flatMap(flaggedKeys)[0];
    if (key === undefined) return;
    void memory.update(OFFERED, true);
    offer(key).catch((error: unknown) => {
      void vscode.window.showErrorMessage(`Could not change files.associations: ${String(error)}`);
    });
  }
  check();
  return vscode.languages.onDidChangeDiagnostics(check);
}

/** Goes by the flagged text, as the message is translated. The validator's findings name no source. */
function flaggedKeys(document: vscode.TextDocument): string[] {
  if (document.languageId !== "skill") return [];
  return vscode.languages
    .getDiagnostics(document.uri)
    .filter(({ source }) => !source)
    .map(({ range }) => document.getText(range).replace(/:[^]*/, ""))
    .filter((key) => KEYS.includes(key));
}

async function offer(key: string): Promise<void> {
  const choice = await vscode.window.showInformationMessage(
    `VS Code's own validator flags '${key}', which other agents read. Silence it? This sets files.associations ` +
      "to open SKILL.md as Markdown, which also turns off VS Code's own completions for skills.",
    EVERYWHERE,
    ...(vscode.workspace.workspaceFolders ? [HERE] : []),
    "No",
  );
  if (choice !== EVERYWHERE && choice !== HERE) return;
  const files = vscode.workspace.getConfiguration("files");
  // Only the chosen level is read, lest the other's associations be copied into it.
  const levels = files.inspect<Record<string, string>>("associations");
  const isGlobal = choice === EVERYWHERE;
  const current = isGlobal ? levels?.globalValue : levels?.workspaceValue;
  await files.update("associations", { ...current, "SKILL.md": "markdown" }, isGlobal);
}
