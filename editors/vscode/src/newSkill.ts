// "New Skill…": asks for the details, shows what the skill would run into, and opens it once it is made.

import * as vscode from "vscode";
import type { NewSkill } from "./protocol";
import type { Server } from "./server";

const BOX = { title: "New Skill", ignoreFocusOut: true };

/** `running` starts the server, which sleeps in a folder that has no skill yet. */
export async function askForNewSkill(running: () => Promise<Server>): Promise<void> {
  const request = await ask();
  if (!request) return;
  const server = await running();
  try {
    const plan = await server.newSkill({ ...request, dryRun: true });
    if (!plan) throw new Error("skillsight is not running");
    const doubts = [
      ...plan.near.map((near) => `Requests like this now go to ${near.skill}.`),
      ...plan.findings.map((finding) => finding.message),
    ];
    const options = { modal: true, detail: doubts.join("\n\n") };
    if (doubts.length > 0 && !(await vscode.window.showWarningMessage("Create it anyway?", options, "Create"))) return;
    const made = await server.newSkill(request);
    if (made) await vscode.window.showTextDocument(vscode.Uri.parse(made.uri));
  } catch (error) {
    // Modal, since a notification would turn a skill's text into links.
    const detail = error instanceof Error ? error.message : String(error);
    void vscode.window.showErrorMessage("The skill was not created", { modal: true, detail });
  }
}

async function ask(): Promise<NewSkill | undefined> {
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  const name = await vscode.window.showInputBox({
    ...BOX,
    prompt: "Its name",
    validateInput: (text) =>
      /^[\p{L}\p{N}\p{M}]+(-[\p{L}\p{N}\p{M}]+)*$/u.test(text) && text === text.toLowerCase()
        ? undefined
        : "Use lower-case letters and digits, with hyphens between words",
  });
  if (!name) return;
  const description = await vscode.window.showInputBox({
    ...BOX,
    prompt: "What it does, and when to use it",
    validateInput: (text) => (text.trim() ? undefined : "An agent picks a skill by its description"),
  });
  if (!description) return;
  const phrases = await vscode.window.showInputBox({ ...BOX, prompt: "Phrases that a user would say, with commas between" });
  if (phrases === undefined) return;
  const lang = await vscode.window.showQuickPick(["python", "javascript", "typescript", "shell", "none"], {
    ...BOX,
    placeHolder: "The language of its script",
  });
  return lang ? { name, description, triggers: phrases.split(","), lang, uri } : undefined;
}
