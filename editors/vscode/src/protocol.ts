// What the server offers beyond LSP, for the Skills view and the status bar.

import { type Location, NotificationType0, RequestType, RequestType0 } from "vscode-languageclient/node";

export interface Counts {
  errors: number;
  warnings: number;
  infos: number;
}

export interface Skill extends Counts {
  name: string;
  description: string | null;
  uri: string;
}

export interface Catalog {
  label: string;
  uri: string;
  skills: Skill[];
}

export interface Overview {
  summary: Counts & { skills: number };
  catalogs: Catalog[];
}

export interface Item {
  label: string;
  detail: string;
  location: Location;
}

export interface SkillDetail {
  location: Location;
  triggers: Item[];
  lanes: Item[];
  routes: Item[];
  scripts: Item[];
  audit: Audit;
}

export interface Audit {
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
  score: number | null;
  detail: string;
  location: Location;
}

export interface Answer {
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
  near: { skill: string }[];
}

export const newSkill = new RequestType<NewSkill, Plan, void>("skillsight/new");
export const route = new RequestType<{ intent: string; uri: string | undefined }, Answer, void>("skillsight/route");
export const didChange = new NotificationType0("skillsight/didChange");
export const report = new RequestType0<Report[], void>("skillsight/report");
export const overview = new RequestType0<Overview, void>("skillsight/overview");
export const skill = new RequestType<{ uri: string }, SkillDetail | null, void>("skillsight/skill");
