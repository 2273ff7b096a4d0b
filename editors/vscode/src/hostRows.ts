// The rows of the Skills view when it is grouped by host: what each agent would be told of.

import * as path from "node:path";
import * as vscode from "vscode";
import { counted } from "./counts";
import type { ListedSkill, Listing } from "./protocol";
import { colouredIcon, openAt, type Row } from "./rows";

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const WARNING = "problemsWarningIcon.foreground";

const ICONS = {
  listed: colouredIcon("pass", "testing.iconPassed"),
  cut: colouredIcon("ellipsis", WARNING),
  shadowed: colouredIcon("layers", WARNING),
  hidden: colouredIcon("eye-closed", "descriptionForeground"),
  skipped: colouredIcon("error", "problemsErrorIcon.foreground"),
};

export function hostRows(listings: Listing[]): Row[] {
  const severalRoots = new Set(listings.map(({ label }) => label)).size > 1;
  // Two roots can have one name, so an id also holds the row's place.
  return listings.map((listing, place) => hostRow(`${place} ${listing.host}`, listing, severalRoots));
}

export function problemRow(problem: string): Row {
  return { label: problem, tooltip: problem, iconPath: colouredIcon("warning", WARNING) };
}

function noteRow(note: string): Row {
  return { label: note, tooltip: note, iconPath: colouredIcon("info", "problemsInfoIcon.foreground") };
}

function hostRow(id: string, listing: Listing, namesRoot: boolean): Row {
  const { hostName, release, observed, label, skills, note, problems } = listing;
  const listed = skills.filter(({ state }) => state === "listed").length;
  const budget = describeBudget(listing);
  const basis = observed ? "was tested against" : "has not been tested against";

  const rows = (wanted: ListedSkill[]) =>
    wanted.map((skill, place) => skillRow(`${id} ${place} ${skill.source} ${skill.name}`, skill, listing));
  const own = rows(skills.filter(({ source }) => source !== "bundled"));
  const bundled = rows(skills.filter(({ source }) => source === "bundled"));

  return {
    id,
    label: namesRoot ? `${hostName} in ${label}` : hostName,
    description: budget,
    tooltip: [
      `In ${label}, ${hostName} lists ${listed} of ${counted(skills.length, "skill")}. The listing takes ${budget}.`,
      `This ${basis} the real agent (${release}).`,
    ].join("\n\n"),
    iconPath: new vscode.ThemeIcon("hubot"),
    collapsibleState: Expanded,
    children: () => [
      ...problems.map(problemRow),
      ...(note ? [noteRow(note)] : []),
      ...own,
      ...(bundled.length > 0 ? [bundledRow(id, bundled)] : []),
    ],
  };
}

/** Folded, as these would outnumber the skills that the user can change. */
function bundledRow(parent: string, rows: Row[]): Row {
  return {
    id: `${parent} bundled`,
    label: "Bundled",
    description: counted(rows.length, "skill"),
    iconPath: new vscode.ThemeIcon("package"),
    collapsibleState: Collapsed,
    children: () => rows,
  };
}

function describeBudget({ budget: { used, limit } }: Listing): string {
  const figure = (count: number) => count.toLocaleString("en");
  return `${figure(used)}${limit === null ? "" : ` of ${figure(limit)}`} characters`;
}

function skillRow(id: string, skill: ListedSkill, listing: Listing): Row {
  const { name, source, reason, location } = skill;
  const advice = [reason, skill.fix && `Fix: ${skill.fix}`].filter(Boolean).join("\n\n");
  const state = skill.state === "listed" && skill.cut ? "cut" : skill.state;
  const isShared = listing.skills.some((other) => other !== skill && other.name === name);
  const folder = isShared && skill.path ? `, ${path.dirname(skill.path)}` : "";
  const standing = `${state}, ${source}${folder}`;
  const share = skill.characters > 0 ? `Takes ${counted(skill.characters, "character")} of the listing.` : null;
  const click = location ? { command: openAt(location) } : {};

  return {
    id,
    label: name,
    description: standing,
    tooltip: [`${name} (${standing})`, advice, skill.description, share, skill.path].filter(Boolean).join("\n\n"),
    accessibilityInformation: { label: [name, standing, reason].filter(Boolean).join(", ") },
    iconPath: ICONS[state],
    contextValue: "skill",
    subject: { name, params: { entry: { name, path: skill.path }, uri: listing.uri, host: listing.host } },
    ...click,
    // The reason has a row of its own, as a side bar is too narrow to show it beside the name.
    collapsibleState: reason ? Expanded : None,
    children: () => (reason ? [{ label: reason, tooltip: advice, ...click }] : []),
  };
}
