// One rename that was handed to VS Code: whether it is done or undone, and which texts that leaves to be saved.

import * as vscode from "vscode";
import type { TextDocumentEdit } from "vscode-languageclient/node";
import { EditedText, plain } from "./editedText";

const { Undo, Redo } = vscode.TextDocumentChangeReason;

export interface Move {
  from: string;
  to: string;
}

interface EditedFile extends Move {
  text: EditedText;
  /** The text that the rename started from, one that its edits give, or any other. */
  holds: "original" | "renamed" | "other";
  isUndone: boolean;
  /** What the rename, its undoing or its redoing has left. Only this very text is saved, and so never later typing. */
  due?: string;
}

export class Rename {
  private readonly made = new Set<Move>();

  private constructor(
    private readonly files: EditedFile[],
    private readonly moves: Move[],
    /** The user's own move has yet to happen. Its edits come first, and VS Code does not save them. */
    private awaitsUser: boolean,
  ) {}

  /** The edits for the user's own move name each file by its old path, and the others by its new one. */
  static async planned(edited: TextDocumentEdit[], moves: Move[], isByUser: boolean): Promise<Rename> {
    const back = moves.map(({ from, to }) => ({ from: to, to: from }));
    const files = edited.map(async ({ textDocument, edits }): Promise<EditedFile> => {
      const uri = vscode.Uri.parse(textDocument.uri);
      const from = isByUser ? uri.path : after(back, uri.path);
      const text = new EditedText(await textOf(uri.with({ path: from })), edits);
      return { from, to: after(moves, from), text, holds: "original", isUndone: false };
    });
    return new Rename(await Promise.all(files), moves, isByUser);
  }

  /** What was undone, or called off, cannot be redone once one of its files is edited anew. */
  isReplacedBy({ files }: Rename): boolean {
    const isAbandoned = (file: EditedFile) => file.isUndone || this.awaitsUser;
    return this.files.some((file) => isAbandoned(file) && files.some(({ from }) => from === file.from));
  }

  noteMove({ from, to }: Move): void {
    for (const move of this.moves) {
      if (move.from === from && move.to === to) this.made.add(move);
      if (move.from === to && move.to === from) this.made.delete(move);
    }
    if (this.made.size === this.moves.length) this.awaitsUser = false;
  }

  noteChange({ document, reason, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const file = this.fileOf(document);
    if (!file || contentChanges.length === 0) return;

    const text = plain(document.getText());
    const held = file.holds;
    if (text === file.text.original) file.holds = "original";
    else file.holds = file.text.canBecome(text) ? "renamed" : "other";

    // The user's typing is undone and redone too, so the texts on both sides must be the rename's.
    const isUndo = reason === Undo && !file.isUndone && held === "renamed" && file.holds === "original";
    const isRedo = reason === Redo && file.isUndone && held === "original" && file.holds === "renamed";

    if (this.awaitsUser) {
      file.due = file.holds === "renamed" ? text : undefined;
    } else if (isUndo || isRedo) {
      file.isUndone = isUndo;
      file.due = text;
    }
  }

  /** True once for each text, and only after the moves: a save that crossed one would bring the old folder back. */
  takeDue(document: vscode.TextDocument): boolean {
    const file = this.fileOf(document);
    if (file?.due === undefined) return false;

    const [place, made] = file.isUndone ? [file.from, 0] : [file.to, this.moves.length];
    if (document.uri.path !== place || this.made.size !== made || plain(document.getText()) !== file.due) return false;

    file.due = undefined;
    return true;
  }

  private fileOf({ uri }: vscode.TextDocument): EditedFile | undefined {
    return uri.scheme === "file" ? this.files.find(({ from, to }) => [from, to].includes(uri.path)) : undefined;
  }
}

function after(moves: Move[], path: string): string {
  const move = moves.find(({ from }) => path === from || path.startsWith(`${from}/`));
  return move ? move.to + path.slice(move.from.length) : path;
}

async function textOf(uri: vscode.Uri): Promise<string> {
  const open = vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri.toString());
  if (open) return open.getText();

  // A file that cannot be read must not stop the rename.
  const bytes = await vscode.workspace.fs.readFile(uri).then(undefined, () => new Uint8Array());
  return new TextDecoder().decode(bytes);
}
