// What the server offers beyond LSP, for the Skills view and the status bar.

import { type Location, NotificationType0, RequestType, RequestType0 } from "vscode-languageclient/node";

export interface Counts {
  errors: number;
  warnings: number;
  infos: number;
}

export interface Skill extends Counts {
  name: string;
  label: string;
  description: string | null;
  uri: string;
}

export interface Catalog {
  label: string;
  uri: string;
  skills: Skill[];
}

export interface Plugin {
  label: string;
  /** Of its manifest. */
  uri: string;
  skills: Skill[];
  subagents: Item[];
  commands: Item[];
  hooks: Item[];
}

export interface Overview {
  summary: Counts & { skills: number };
  catalogs: Catalog[];
  plugins: Plugin[];
}

export interface Item {
  label: string;
  detail: string;
  location: Location;
}

export interface SkillDetail {
  location: Location;
  findings: (Item & { severity: "error" | "warning" | "info" })[];
  triggers: Item[];
  lanes: Item[];
  routes: Item[];
  scripts: Item[];
  audit: Audit | null;
}

export interface Audit {
  /** Whether the settings choose a checklist. If not, the score is no cause for alarm, and is not shown. */
  chosen: boolean;
  score: number;
  total: number;
  verdict: string;
  items: { label: string; detail: string; status: "pass" | "fail" | "not-applicable"; required: boolean }[];
}

export interface Report {
  label: string;
  uri: string;
  html: string;
}

export interface Choice {
  skill: string;
  label: string;
  score: number | null;
  detail: string;
  location: Location;
}

export interface Answer {
  fits: boolean;
  matched: Choice[];
  ranked: Choice[];
  warning: string | null;
}

export interface NewSkill {
  name: string;
  description: string;
  triggers: string[];
  lang: string;
  uri: string | undefined;
  dryRun?: boolean;
}

export interface Plan {
  uri: string;
  findings: { message: string }[];
  near: { message: string }[];
  namesakes: { message: string }[];
}

export interface ListedSkill {
  name: string;
  path: string | null;
  source: "project" | "personal" | "managed" | "plugin" | "bundled";
  state: "listed" | "shadowed" | "hidden" | "skipped";
  description: string;
  reason: string | null;
  fix: string | null;
  cut: boolean;
  characters: number;
  location: Location | null;
}

export interface Listing {
  host: string;
  hostName: string;
  release: string;
  observed: boolean;
  label: string;
  /** Of the root. */
  uri: string;
  note: string | null;
  budget: { used: number; limit: number | null };
  problems: string[];
  skills: ListedSkill[];
}

export interface Question {
  skill?: string;
  entry?: Pick<ListedSkill, "name" | "path">;
  uri?: string;
  request?: string;
  host?: string;
}

export interface Step {
  link:
    | "marketplace"
    | "manifest"
    | "found"
    | "parsed"
    | "not-shadowed"
    | "not-hidden"
    | "description-whole"
    | "routed"
    | "wins-request"
    | "loads-as-written";
  holds: boolean;
  message: string;
  fix: string | null;
  location: Location | null;
}

export interface Explanation {
  host: string;
  hostName: string;
  skill: string;
  verdict: string;
  fires: boolean;
  steps: Step[];
  problems: string[];
}

export const list = new RequestType<{ host?: string }, Listing[], void>("skillsight/list");
export const why = new RequestType<Question, Explanation, void>("skillsight/why");
export const newSkill = new RequestType<NewSkill, Plan, void>("skillsight/new");
export const checkNew = new RequestType<{ name?: string; uri: string | undefined }, null, void>("skillsight/checkNew");
export const route = new RequestType<{ intent: string; uri: string | undefined }, Answer, void>("skillsight/route");
export const didChange = new NotificationType0("skillsight/didChange");
export const report = new RequestType0<Report[], void>("skillsight/report");
export const overview = new RequestType0<Overview, void>("skillsight/overview");
export const skill = new RequestType<{ uri: string }, SkillDetail | null, void>("skillsight/skill");
