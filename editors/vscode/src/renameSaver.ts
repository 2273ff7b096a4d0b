// VS Code saves a rename, but not its undoing. That would leave the folder with one name and its files with the other.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

export class RenameSaver {
  /** The files that the last rename edits, at their paths after it. */
  private edited: vscode.Uri[] = [];
  /** The new and the old path of each folder or file that it has moved. */
  private readonly moves = new Map<string, string>();
  private unsaved = new Set<string>();

  private readonly listeners = vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const { oldUri, newUri } of files) this.follow(oldUri.path, newUri.path);
    }),
    vscode.workspace.onDidOpenTextDocument((document) => {
      this.save(document);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      this.save(document);
    }),
  );

  readonly middleware: Middleware = {
    provideRenameEdits: async (document, position, name, token, next) => {
      const edit = await next(document, position, name, token);
      this.edited = edit?.entries().map(([uri]) => uri) ?? [];
      this.moves.clear();
      this.unsaved.clear();
      return edit;
    },
  };

  dispose(): void {
    this.listeners.dispose();
  }

  private follow(from: string, to: string): void {
    const paths = this.edited.map(({ path }) => path);
    const isUndo = this.moves.get(from) === to;
    const isRedo = this.moves.get(to) === from;
    if (!isUndo && !isRedo) {
      if (paths.some((path) => isWithin(path, to))) this.moves.set(to, from);
      return;
    }

    const before = (path: string) => {
      const move = [...this.moves].find(([folder]) => isWithin(path, folder));
      return move ? move[1] + path.slice(move[0].length) : path;
    };
    this.unsaved = new Set(isUndo ? paths.map(before) : paths);
    for (const document of vscode.workspace.textDocuments) this.save(document);
  }

  /** A file that has moved gets its text back only a moment later. */
  private save(document: vscode.TextDocument): void {
    if (!document.isDirty || !this.unsaved.delete(document.uri.path)) return;
    if (vscode.workspace.getConfiguration("files").get("refactoring.autoSave")) void document.save();
  }
}

function isWithin(path: string, place: string): boolean {
  return path === place || path.startsWith(`${place}/`);
}
