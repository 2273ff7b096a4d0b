// The rows of the Skills view. Tooltips are plain strings, so a skill's text is never rendered as Markdown.

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import { counted, problems } from "./counts";
import type { Audit, Catalog, Counts, Item, Plugin, Question, Skill, SkillDetail } from "./protocol";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const GROUPS = [
  { key: "triggers", label: "Triggers", icon: "zap" },
  { key: "lanes", label: "Lanes", icon: "milestone" },
  { key: "routes", label: "Routes", icon: "references" },
  { key: "scripts", label: "Scripts", icon: "file-code" },
] as const;

const SHIPPED = [
  { key: "subagents", noun: "subagent", icon: "hubot" },
  { key: "commands", noun: "command", icon: "terminal" },
  { key: "hooks", noun: "hooks file", icon: "plug" },
] as const;

const ICONS = {
  error: colouredIcon("error", "problemsErrorIcon.foreground"),
  warning: colouredIcon("warning", "problemsWarningIcon.foreground"),
  info: colouredIcon("info", "problemsInfoIcon.foreground"),
  pass: colouredIcon("pass", "testing.iconPassed"),
};

/** A skill to ask about: its name for the user, and how the server is to find it. */
export interface Subject {
  name: string;
  params: Question;
}

export interface Row extends vscode.TreeItem {
  subject?: Subject;
  children?: () => Row[] | Promise<Row[]>;
}

type OpenCommand = vscode.Command & { arguments: unknown[] };

type LoadSkill = (uri: string) => Promise<SkillDetail | null>;

/** Rows that fold have ids, by which VS Code keeps them open across refreshes. */
export function catalogRow(catalog: Catalog, load: LoadSkill): Row {
  const id = `${catalog.uri} ${catalog.label}`;
  return {
    id,
    label: catalog.label,
    description: counted(catalog.skills.length, "skill"),
    tooltip: vscode.Uri.parse(catalog.uri).fsPath,
    iconPath: new vscode.ThemeIcon("library"),
    collapsibleState: Expanded,
    children: () => catalog.skills.map((skill) => skillRow(`${id} ${skill.uri}`, skill, load)),
  };
}

/** It starts folded, as its skills are also under their catalog. */
export function pluginRow(plugin: Plugin, load: LoadSkill): Row {
  const id = `plugin ${plugin.uri} ${plugin.label}`;
  const kinds = [{ key: "skills", noun: "skill" } as const, ...SHIPPED].filter(({ key }) => plugin[key].length > 0);
  return {
    id,
    label: plugin.label,
    description: ["plugin", ...kinds.map(({ key, noun }) => counted(plugin[key].length, noun))].join(", "),
    tooltip: vscode.Uri.parse(plugin.uri).fsPath,
    iconPath: new vscode.ThemeIcon("package"),
    collapsibleState: Collapsed,
    children: () => [
      { label: "Manifest", iconPath: new vscode.ThemeIcon("json"), command: open(plugin.uri) },
      ...plugin.skills.map((skill) => skillRow(`${id} ${skill.uri}`, skill, load)),
      ...SHIPPED.flatMap(({ key, icon }) => plugin[key].map((item) => itemRow(item, new vscode.ThemeIcon(icon)))),
    ],
  };
}

function skillRow(id: string, skill: Skill, load: LoadSkill): Row {
  const health = problems(skill);
  return {
    id,
    label: skill.label,
    description: health,
    tooltip: [skill.label, skill.description, health].filter(Boolean).join("\n\n"),
    accessibilityInformation: { label: `${skill.label}, ${health || "no problems"}` },
    iconPath: healthIcon(skill),
    collapsibleState: Collapsed,
    command: open(skill.uri),
    contextValue: "skill",
    subject: { name: skill.label, params: { uri: skill.uri } },
    children: async () => {
      const detail = await load(skill.uri);
      return detail ? groupRows(id, detail) : [];
    },
  };
}

function groupRows(parent: string, detail: SkillDetail): Row[] {
  const groups = GROUPS.filter(({ key }) => detail[key].length > 0);
  const parts = groups.map(({ key, label, icon }): Row => ({
    id: `${parent} ${key}`,
    label,
    iconPath: new vscode.ThemeIcon(icon),
    collapsibleState: Expanded,
    children: () => detail[key].map((item) => itemRow(item, new vscode.ThemeIcon(icon))),
  }));
  const findings = detail.findings.map((finding) => itemRow(finding, ICONS[finding.severity]));
  const checklist = detail.audit?.chosen ? [checklistRow(parent, detail.audit, detail.location)] : [];
  const rows = [...findings, ...parts, ...checklist];
  return rows.length > 0 ? rows : [itemRow({ label: "No problems", detail: "", location: detail.location }, ICONS.pass)];
}

/** The items that the score leaves out are folded away, so that the count is that of the rows below it. */
function checklistRow(parent: string, audit: Audit, location: Location): Row {
  const row = ({ label, detail, status, required }: Audit["items"][number]): Row => {
    const [word, icon] = {
      pass: ["met", ICONS.pass] as const,
      fail: required ? (["unmet", ICONS.error] as const) : (["optional", new vscode.ThemeIcon("circle-large")] as const),
      "not-applicable": ["does not apply", new vscode.ThemeIcon("circle-slash")] as const,
    }[status];
    return itemRow({ label, detail: `${word}: ${detail}`, location }, icon);
  };

  const scored = audit.items.filter(({ status, required }) => required && status !== "not-applicable");
  const others = audit.items.filter((item) => !scored.includes(item));
  const othersRow: Row = {
    id: `${parent} audit others`,
    label: "Not counted",
    description: counted(others.length, "item"),
    collapsibleState: Collapsed,
    children: () => others.map(row),
  };

  return {
    id: `${parent} audit`,
    label: "Checklist",
    description: `${audit.score}/${audit.total}, ${audit.verdict}`,
    iconPath: new vscode.ThemeIcon("checklist"),
    collapsibleState: Collapsed,
    children: () => [...scored.map(row), othersRow],
  };
}

function itemRow({ label, detail, location }: Item, iconPath: vscode.ThemeIcon): Row {
  return {
    label,
    description: detail,
    tooltip: [label, detail].filter(Boolean).join("\n"),
    iconPath,
    collapsibleState: None,
    command: openAt(location),
  };
}

function healthIcon({ errors, warnings, infos }: Counts): vscode.ThemeIcon {
  if (errors > 0) return ICONS.error;
  if (warnings > 0) return ICONS.warning;
  return infos > 0 ? ICONS.info : ICONS.pass;
}

export function colouredIcon(name: string, colour: string): vscode.ThemeIcon {
  return new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));
}

export function openAt({ uri, range: { start, end } }: Location): OpenCommand {
  return open(uri, new vscode.Range(start.line, start.character, end.line, end.character));
}

function open(uri: string, selection?: vscode.Range): OpenCommand {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection }] };
}
