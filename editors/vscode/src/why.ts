// "Why Did This Skill Not Fire?": settles on a skill, asks for a request, and shows the chain up to its broken link.

import * as path from "node:path";
import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Explanation, Skill, Step } from "./protocol";
import { openAt, type Row, type Subject } from "./rows";
import { describe, NOT_RUNNING, type Server } from "./server";
import { withoutIcons } from "./whichSkill";

const TITLE = "Why did this skill not fire?";

const LINKS: Record<Step["link"], { held: string; broken: string }> = {
  marketplace: { held: "marketplace accepted", broken: "marketplace refused" },
  manifest: { held: "manifest accepted", broken: "manifest refused" },
  found: { held: "found", broken: "not found" },
  parsed: { held: "parsed", broken: "not parsed" },
  "not-shadowed": { held: "not shadowed", broken: "shadowed" },
  "not-hidden": { held: "not hidden", broken: "hidden" },
  "description-whole": { held: "description whole", broken: "description not whole" },
  routed: { held: "routed", broken: "not routed" },
  "wins-request": { held: "wins the request", broken: "loses the request" },
  "loads-as-written": { held: "loads as written", broken: "does not load as written" },
};

type Item = vscode.QuickPickItem & { subject: Subject };

/** `from` is a row of the Skills view, the file under a context menu, or nothing from the palette. */
export async function askWhy(server: Server | undefined, from: Row | vscode.Uri | undefined): Promise<void> {
  try {
    const overview = await server?.overview();
    if (!server || !overview) {
      void vscode.window.showInformationMessage(NOT_RUNNING);
      return;
    }

    const skills = overview.catalogs.flatMap((catalog) => catalog.skills);
    const file = from instanceof vscode.Uri ? from : vscode.window.activeTextEditor?.document.uri;
    const row = from instanceof vscode.Uri ? undefined : from;
    const subject = row?.subject ?? (file && skillAround(file, skills)) ?? (await pickSkill(skills, file));
    if (!subject) return;

    const request = await vscode.window.showInputBox({
      title: `Why did ${subject.name} not fire?`,
      prompt: "The request that should have fired it, or nothing to check only that it loads",
      // The request is mostly copied from a chat, and a closing menu takes the focus too.
      ignoreFocusOut: true,
    });
    if (request === undefined) return;

    const explanation = await server.why({ ...subject.params, request: request.trim() || undefined });
    if (!explanation) throw new Error(NOT_RUNNING);
    await show(explanation);
  } catch (error) {
    void vscode.window.showErrorMessage("The skill was not checked", { modal: true, detail: describe(error) });
  }
}

/** The innermost skill whose folder holds the file. */
function skillAround(file: vscode.Uri, skills: Skill[]): Subject | undefined {
  const folder = (skill: Skill) => `${path.posix.dirname(vscode.Uri.parse(skill.uri).toString())}/`;
  const around = skills.filter((skill) => file.toString().startsWith(folder(skill)));
  const [innermost] = around.sort((one, other) => folder(other).length - folder(one).length);
  return innermost && { name: innermost.label, params: { uri: innermost.uri } };
}

/** Any name can be typed, as the skill may be a personal one, or one that nothing has found. */
function pickSkill(skills: Skill[], file: vscode.Uri | undefined): Promise<Subject | undefined> {
  const known = skills.map(({ name, uri }): Item => ({
    label: withoutIcons(name),
    description: withoutIcons(vscode.workspace.asRelativePath(vscode.Uri.parse(uri))),
    subject: { name, params: { uri } },
  }));
  const typed = (name: string): Item => ({
    label: `Look for "${withoutIcons(name)}"`,
    alwaysShow: true,
    subject: { name, params: { skill: name, uri: file?.scheme === "file" ? file.toString() : undefined } },
  });

  const picker = vscode.window.createQuickPick<Item>();
  picker.title = TITLE;
  picker.placeholder = "Pick a skill, or type any name";
  picker.items = known;
  picker.onDidChangeValue((value) => {
    const name = value.trim();
    picker.items = !name || skills.some((skill) => skill.name === name) ? known : [...known, typed(name)];
  });

  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]?.subject);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(undefined);
      picker.dispose();
    });
    picker.show();
  });
}

/** A dialog, since a quick pick would cut a long fix short, and a notification would turn a skill's text into links. */
async function show({ verdict, steps, problems }: Explanation): Promise<void> {
  const warnings = problems.map((problem) => `Warning: ${problem}`);
  const options = { modal: true, detail: [steps.map(describeStep).join("\n"), ...warnings].join("\n\n") };

  const broken = steps.find(({ holds }) => !holds);
  if (!broken) {
    await vscode.window.showInformationMessage(verdict, options);
    return;
  }

  const { location } = broken;
  const buttons = location ? [`Go to ${place(location)}`] : [];
  const chosen = await vscode.window.showWarningMessage(verdict, options, ...buttons);
  if (!chosen || !location) return;

  const { command, arguments: target } = openAt(location);
  await vscode.commands.executeCommand(command, ...target);
}

function describeStep({ link, holds, message, fix }: Step): string {
  const line = holds ? `✓ ${LINKS[link].held}: ${message}` : `✗ ${LINKS[link].broken}: ${message}`;
  return fix ? `${line}\n\nFix: ${fix}` : line;
}

/** With its folder, as every skill's file has the same name, and so has every plugin's manifest. */
function place({ uri, range }: Location): string {
  const steps = vscode.Uri.parse(uri).path.split("/");
  const isManifest = steps.at(-2)?.endsWith("-plugin") && steps.at(-2)?.startsWith(".");
  return `${steps.slice(isManifest ? -3 : -2).join("/")}:${range.start.line + 1}`;
}
