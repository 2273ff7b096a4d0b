// "Which skill handles…?": asks for a request, lists the answer, and opens the chosen skill.

import * as vscode from "vscode";
import type { Choice } from "./protocol";
import { NOT_RUNNING, type Server } from "./server";

type Item = vscode.QuickPickItem & { choice?: Choice };

export async function askWhichSkill(server: Server | undefined): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  const intent = await vscode.window.showInputBox({
    title: "Which skill handles…?",
    prompt: "A request, as a user would put it",
  });
  if (!intent?.trim()) return;
  const answer = await server?.route(intent, uri);
  if (!answer) {
    void vscode.window.showInformationMessage(NOT_RUNNING);
    return;
  }
  const items = [...group("Triggers that match", answer.matched), ...group("Ranked by shared words", answer.ranked)];
  if (items.length === 0) {
    void vscode.window.showInformationMessage("No skill shares a word with this request.");
    return;
  }
  const picked = await vscode.window.showQuickPick(items, {
    title: intent,
    placeHolder: answer.warning ?? "Open a skill",
  });
  if (!picked?.choice) return;
  const { location } = picked.choice;
  const { line, character } = location.range.start;
  await vscode.window.showTextDocument(vscode.Uri.parse(location.uri), {
    selection: new vscode.Range(line, character, line, character),
  });
}

function group(label: string, choices: Choice[]): Item[] {
  const items = choices.map((choice) => ({
    label: withoutIcons(choice.skill),
    description: choice.score?.toFixed(2) ?? "",
    detail: withoutIcons(choice.detail),
    choice,
  }));
  return items.length > 0 ? [{ label, kind: vscode.QuickPickItemKind.Separator }, ...items] : [];
}

/** A quick pick draws `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll("$(", "\\$(");
}
