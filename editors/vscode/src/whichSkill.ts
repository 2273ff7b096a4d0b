// "Which skill handles…?": asks for a request, lists the answer, and opens the chosen skill.

import * as vscode from "vscode";
import type { Answer, Choice } from "./protocol";
import { describe, NOT_RUNNING, type Server, withoutLinks } from "./server";

type Item = vscode.QuickPickItem & { choice?: Choice };

export async function askWhichSkill(server: Server | undefined): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  const intent = await vscode.window.showInputBox({
    title: "Which skill handles…?",
    prompt: "A request, as a user would put it",
    validateInput: (text) => (!text.trim() || /[\p{L}\p{N}]/u.test(text) ? undefined : "Type a request with words in it"),
  });
  if (!intent?.trim()) return;

  try {
    const answer = await server?.route(intent, uri);
    if (answer) await show(intent, answer);
    else void vscode.window.showInformationMessage(NOT_RUNNING);
  } catch (error) {
    void vscode.window.showWarningMessage(withoutLinks(describe(error)));
  }
}

async function show(intent: string, answer: Answer): Promise<void> {
  const items = [...group("Triggers that match", answer.matched), ...group("Ranked by shared words", answer.ranked)];
  if (!answer.fits) {
    const buttons = items.length > 0 ? ["Show the Nearest"] : [];
    if (!(await vscode.window.showInformationMessage("No skill fits this request.", ...buttons))) return;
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
    label: withoutIcons(choice.label),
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
