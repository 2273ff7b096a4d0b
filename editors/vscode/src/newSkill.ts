// "New Skill…": asks for the details, shows what the skill would run into, and opens it once it is made.

import * as vscode from "vscode";
import type { NewSkill } from "./protocol";
import { describe, NOT_RUNNING, type Server, withoutLinks } from "./server";

const BOX = { title: "New Skill", ignoreFocusOut: true };
const LANGUAGES = ["python", "javascript", "typescript", "shell", "none"];

/** The answers so far, offered again until a skill has been made of them. */
let draft: { name?: string; description?: string; phrases?: string; lang?: string } = {};

/** `running` starts the server, which sleeps in a folder that has no skill yet. */
export async function askForNewSkill(running: () => Promise<Server>): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  const server = await running();
  try {
    await server.checkNew(uri);
    const request = await ask(server, uri);
    if (!request) return;

    const plan = await server.newSkill({ ...request, dryRun: true });
    if (!plan) throw new Error(NOT_RUNNING);
    const doubts = [...plan.namesakes, ...plan.near, ...plan.findings].map(({ message }) => message);
    const options = { modal: true, detail: doubts.join("\n\n") };
    if (doubts.length > 0 && !(await vscode.window.showWarningMessage("Create it anyway?", options, "Create"))) return;

    const made = await server.newSkill(request);
    if (!made) throw new Error(NOT_RUNNING);
    draft = {};
    await vscode.window.showTextDocument(vscode.Uri.parse(made.uri));
  } catch (error) {
    // Modal, since a notification would turn a skill's text into links.
    const detail = describe(error) + (draft.name ? "\n\nYour answers are kept for when you run New Skill again." : "");
    void vscode.window.showErrorMessage("The skill was not created", { modal: true, detail });
  }
}

async function ask(server: Server, uri: string | undefined): Promise<NewSkill | undefined> {
  const name = await input("name", {
    prompt: "Its name",
    validateInput: (text) =>
      /^[\p{L}\p{N}\p{M}]+(-[\p{L}\p{N}\p{M}]+)*$/u.test(text) && text === text.toLowerCase()
        ? server.checkNew(uri, text).then(() => undefined, (error: unknown) => withoutLinks(describe(error)))
        : "Use lower-case letters and digits, with hyphens between words",
  });
  if (!name) return;

  const description = await input("description", {
    prompt: "What it does, and when to use it",
    validateInput: (text) => (text.trim() ? undefined : "An agent picks a skill by its description"),
  });
  if (!description) return;

  const phrases = await input("phrases", { prompt: "Phrases that a user would say, with commas between" });
  if (phrases === undefined) return;

  const languages = [...new Set([draft.lang ?? "python", ...LANGUAGES])];
  const lang = await vscode.window.showQuickPick(languages, { ...BOX, placeHolder: "The language of its script" });
  if (!lang) return;

  draft.lang = lang;
  return { name, description, triggers: phrases.split(","), lang, uri };
}

async function input(key: keyof typeof draft, options: vscode.InputBoxOptions): Promise<string | undefined> {
  const answer = await vscode.window.showInputBox({ ...BOX, ...options, value: draft[key] });
  draft[key] = answer ?? draft[key];
  return answer;
}
