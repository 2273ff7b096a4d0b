// The Testing view: an item for each skill, run by `skillsight test`. That runs the workspace's code, so it needs trust.

import { spawn } from "node:child_process";
import * as path from "node:path";
import * as vscode from "vscode";
import { locateServer } from "./locate";
import type { Catalog } from "./protocol";
import type { Server } from "./server";

interface Result {
  path: string;
  kind: string;
  status: "none" | "passed" | "unwritten" | "failed" | "error";
  message: string;
  seconds: number;
  output: string;
}

const PROFILES = [
  ["Routing and unit", "routing,unit"],
  ["Integration", "integration"],
  ["End to end", "e2e"],
] as const;

export function showTests(server: Server, extensionPath: string): vscode.Disposable {
  let controller: vscode.TestController | undefined;
  let catalogs: Catalog[] = [];

  function refresh(): void {
    if (!vscode.workspace.isTrusted) return;
    controller ??= createController(extensionPath);
    list(controller, catalogs);
  }

  return vscode.Disposable.from(
    server.onDidChange((status) => {
      if (status.state !== "running") return;
      catalogs = status.overview.catalogs;
      refresh();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    { dispose: () => controller?.dispose() },
  );
}

function createController(extensionPath: string): vscode.TestController {
  const controller = vscode.tests.createTestController("skillsight", "Skills");
  PROFILES.forEach(([label, kinds], index) => {
    const start = async (request: vscode.TestRunRequest) => {
      const run = controller.createTestRun(request);
      for (const [, catalog] of controller.items) {
        const skills = [...catalog.children].map(([, skill]) => skill).filter((skill) => isAsked(request, skill));
        if (skills.length > 0 && !run.token.isCancellationRequested) await runSkills(run, skills, kinds, extensionPath);
      }
      run.end();
    };
    controller.createRunProfile(label, vscode.TestRunProfileKind.Run, start, index === 0);
  });
  return controller;
}

/** Items are kept where they can be, as a run in progress refers to them. */
function list(controller: vscode.TestController, catalogs: Catalog[]): void {
  const item = (among: vscode.TestItemCollection, uri: string, label: string) => {
    const found = among.get(uri) ?? controller.createTestItem(uri, label, vscode.Uri.parse(uri));
    found.label = label;
    return found;
  };
  controller.items.replace(
    catalogs.map(({ uri, label, skills }) => {
      const catalog = item(controller.items, uri, label);
      catalog.children.replace(skills.map((skill) => item(catalog.children, skill.uri, skill.label)));
      return catalog;
    }),
  );
}

function isAsked({ include, exclude }: vscode.TestRunRequest, skill: vscode.TestItem): boolean {
  const covers = (item: vscode.TestItem) => item === skill || item === skill.parent;
  return (include?.some(covers) ?? true) && !exclude?.some(covers);
}

async function runSkills(run: vscode.TestRun, skills: vscode.TestItem[], kinds: string, extensionPath: string) {
  const folderOf = (skill: vscode.TestItem) => path.dirname(vscode.Uri.parse(skill.id).fsPath);
  for (const skill of skills) run.started(skill);
  try {
    const home = skills[0]?.uri && vscode.workspace.getWorkspaceFolder(skills[0].uri);
    if (!home) throw new Error("Tests run only for skills in an open folder.");
    const options = ["test", "--format", "json", "--kind", kinds, "--", ...skills.map(folderOf)];
    const results = await execute(run, locateServer(extensionPath), options, home.uri.fsPath);
    for (const skill of skills) {
      // Names may be shared. A path starts at the root, which may lie above the open folder.
      const ends = results.filter((result) => vscode.Uri.parse(skill.id).path.endsWith(`/${result.path}`));
      const longest = Math.max(...ends.map((result) => result.path.length));
      report(run, skill, ends.filter((result) => result.path.length === longest));
    }
  } catch (error) {
    if (run.token.isCancellationRequested) for (const skill of skills) run.skipped(skill);
    else for (const skill of skills) run.errored(skill, new vscode.TestMessage(String(error)));
  }
}

function execute(run: vscode.TestRun, program: string, options: string[], cwd: string): Promise<Result[]> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, options, { cwd });
    // skillsight then ends the tests that it started.
    const cancellation = run.token.onCancellationRequested(() => child.kill());
    let [stdout, stderr] = ["", ""];
    child.stdout.setEncoding("utf8").on("data", (text: string) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      stderr += text;
      run.appendOutput(forTerminal(text));
    });
    child.on("error", reject);
    child.on("close", () => {
      cancellation.dispose();
      try {
        resolve((JSON.parse(stdout) as { results: Result[] }).results);
      } catch {
        reject(new Error(stderr.trim() || "skillsight gave no results."));
      }
    });
  });
}

function report(run: vscode.TestRun, skill: vscode.TestItem, results: Result[]): void {
  const describe = ({ kind, message, output }: Result) => `${skill.label} ${kind}: ${message}\n${output}`;
  const lines = results.filter(({ status }) => status !== "none").map(describe);
  run.appendOutput(forTerminal(lines.join("") || `${skill.label}: no tests\n`), undefined, skill);

  const faults = results.filter(({ status }) => status !== "passed" && status !== "none");
  const messages = faults.map((fault) => new vscode.TestMessage(describe(fault)));
  const duration = results.reduce((sum, { seconds }) => sum + seconds * 1000, 0);
  if (faults.some(({ status }) => status === "error")) run.errored(skill, messages, duration);
  else if (faults.length > 0) run.failed(skill, messages, duration);
  else if (results.some(({ status }) => status === "passed")) run.passed(skill, duration);
  else run.skipped(skill);
}

function forTerminal(text: string): string {
  return text.replace(/\r?\n/g, "\r\n");
}
