// VS Code saves the edits of F2, but not their undoing or redoing, nor those that go with a move in the Explorer.
// That would leave a folder with one name and its files with the other.

import * as vscode from "vscode";
import { type Middleware, RenameFile, TextDocumentEdit, type WorkspaceEdit } from "vscode-languageclient/node";
import { type Move, Rename } from "./rename";

/** Far more than anyone undoes. */
const REMEMBERED = 50;

interface Moved {
  oldUri: string;
  newUri: string;
}

export class RenameSaver {
  private renames: Rename[] = [];

  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) {
        for (const rename of this.renames) rename.noteMove({ from: oldUri.path, to: newUri.path });
      }
      for (const document of vscode.workspace.textDocuments) this.save(document);
    }),
    vscode.workspace.onDidOpenTextDocument((document) => {
      this.save(document);
    }),
    vscode.workspace.onDidChangeTextDocument((change) => {
      for (const rename of this.renames) rename.noteChange(change);
      this.save(change.document);
    }),
  );

  readonly middleware: Middleware = {
    // Only here can an edit's moves be seen: VS Code's own form of an edit hides them.
    sendRequest: async (type, params, token, next) => {
      const answer = await next(type, params, token);
      const method = typeof type === "string" ? type : type.method;

      if (answer && method === "textDocument/rename") {
        await this.remember(answer);
      } else if (answer && method === "workspace/willRenameFiles") {
        await this.remember(answer, (params as { files: Moved[] }).files);
      } else if (method === "codeAction/resolve") {
        const { edit } = answer as { edit?: WorkspaceEdit };
        if (edit?.documentChanges?.some((step) => RenameFile.is(step))) await this.remember(edit);
      }
      return answer;
    },
  };

  dispose(): void {
    this.listeners.dispose();
  }

  private async remember({ documentChanges: steps = [] }: WorkspaceEdit, byUser?: Moved[]): Promise<void> {
    const moves = (byUser ?? steps.filter((step) => RenameFile.is(step))).map(
      ({ oldUri, newUri }): Move => ({ from: vscode.Uri.parse(oldUri).path, to: vscode.Uri.parse(newUri).path }),
    );
    const edited = steps.filter((step) => TextDocumentEdit.is(step));

    // VS Code leaves a rename within one file unsaved, with whatever else the user has typed there.
    if (moves.length === 0 && edited.length < 2) return;

    const rename = await Rename.planned(edited, moves, byUser !== undefined);
    this.renames = [...this.renames.filter((earlier) => !earlier.isReplacedBy(rename)), rename].slice(-REMEMBERED);
  }

  /** A file that has moved gets its text back only a moment later, so this is tried after every event. */
  private save(document: vscode.TextDocument): void {
    if (!document.isDirty) return;

    const isDue = this.renames.filter((rename) => rename.takeDue(document)).length > 0;
    if (isDue && vscode.workspace.getConfiguration("files").get("refactoring.autoSave")) void document.save();
  }
}
