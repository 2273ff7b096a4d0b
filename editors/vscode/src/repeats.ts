// VS Code completes and explains some keys of a SKILL.md itself, with their values. This leaves those to it.

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient/node";

const BUILT_IN_KEYS = [
  "name",
  "description",
  "license",
  "compatibility",
  "metadata",
  "argument-hint",
  "user-invocable",
  "disable-model-invocation",
];

function isBuiltIn(document: vscode.TextDocument, key: string): boolean {
  return document.languageId === "skill" && BUILT_IN_KEYS.includes(key);
}

export const withoutRepeats: Middleware = {
  async provideCompletionItem(document, position, context, token, next) {
    const list = await next(document, position, context, token);
    if (!list || Array.isArray(list)) return list;

    const [key = ""] = document.lineAt(position).text.split(":");
    const isRepeat = (item: vscode.CompletionItem) => {
      const label = typeof item.label === "string" ? item.label : item.label.label;
      if (item.kind === vscode.CompletionItemKind.Property) return isBuiltIn(document, label);
      return ["true", "false"].includes(label) && isBuiltIn(document, key);
    };
    return new vscode.CompletionList(list.items.filter((item) => !isRepeat(item)), list.isIncomplete);
  },

  async provideHover(document, position, token, next) {
    const hover = await next(document, position, token);
    const [page] = hover?.contents ?? [];
    const isKey = hover?.range?.start.character === 0 && isBuiltIn(document, document.getText(hover.range));
    if (!isKey || !(page instanceof vscode.MarkdownString)) return hover;

    // Only the last paragraph, on the hosts that read the key, is news.
    return new vscode.Hover(page.value.slice(page.value.lastIndexOf("\n") + 1), hover.range);
  },
};
