//! Our own requests, which feed the Skills view and the report. `docs/internals/protocol.md` lists them.

use std::collections::BTreeMap;
use std::path::Path;

use lsp_types::TextDocumentIdentifier;
use lsp_types::notification::Notification;
use serde_json::{Value, json};

use super::projects::Project;
use super::server::Server;
use analysis::index::FileId;
use ide::overview::{self, Health, Part};
use ide::plugins;
use lifecycle::report;
use syntax::text::{WorkspacePath, one_line};

pub enum DidChange {}

impl Notification for DidChange {
    type Params = ();
    const METHOD: &'static str = "skillsight/didChange";
}

impl Server {
    pub(super) fn overview(&self) -> Value {
        let (mut total, mut skill_count, mut catalogs) = (Health::default(), 0, Vec::new());
        let mut shipped = Vec::new();
        for project in &self.projects {
            let (workspace, view) = (&project.workspace, project.workspace.view());

            // Where one root lies inside another, each file belongs to the inner one.
            let is_ours = |file: &WorkspacePath| {
                let owner = || self.project_of(&project.real_path(file));
                project.shows(file)
                    && (self.projects.len() == 1
                        || owner().is_some_and(|(owner, _)| std::ptr::eq(owner, project)))
            };

            let findings = workspace.new_findings();
            let ours = findings.iter().filter(|finding| is_ours(view.path(finding.file)));
            ours.for_each(|finding| total.count(finding.severity));

            let health = overview::health(&view, &findings);
            let mut by_catalog: BTreeMap<&WorkspacePath, Vec<Value>> = BTreeMap::new();
            let entry = |id: FileId| {
                let (document, skill) = view.skill(id)?;
                let mut entry = json!(health.get(&view.copies(id)[0]).copied().unwrap_or_default());
                entry["name"] = (*document.folder_name).into();
                entry["label"] = view.title(id).into();
                entry["description"] =
                    one_line(if document.is_outside() { "" } else { skill.description() }).into();
                entry["uri"] = json!(project.uri(&document.path));
                Some(entry)
            };

            for id in view.skills().filter(|&id| view.copies(id)[0] == id && is_ours(view.path(id))) {
                by_catalog.entry(view.catalog_of(id)).or_default().extend(entry(id));
                skill_count += 1;
            }

            for ((name, _), plugin) in plugins::all(workspace) {
                let manifest = view.path(plugin.manifests[0]);
                if is_ours(manifest) {
                    shipped.push(json!({
                        "label": one_line(name),
                        "uri": project.uri(manifest),
                        "skills": plugin.skills.into_iter().filter_map(entry).collect::<Value>(),
                        "subagents": self.items(project, plugin.subagents),
                        "commands": self.items(project, plugin.commands),
                        "hooks": self.items(project, plugin.hooks),
                    }));
                }
            }

            let root = workspace.root().file_name().unwrap_or_default().to_string_lossy();
            catalogs.extend(by_catalog.into_iter().map(|(folder, skills)| {
                let label = match folder.as_str() {
                    "" => root.to_string(),
                    _ if self.projects.len() > 1 => format!("{root}/{folder}"),
                    _ => folder.to_string(),
                };
                json!({ "label": label, "uri": project.uri(folder), "skills": skills })
            }));
        }

        let mut summary = json!(total);
        summary["skills"] = skill_count.into();
        json!({ "summary": summary, "catalogs": catalogs, "plugins": shipped })
    }

    fn items(&self, project: &Project, parts: Vec<Part>) -> Vec<Value> {
        let item = |Part { label, detail, place }| {
            let location = self.location(project, &place.file, place.span)?;
            Some(json!({ "label": label, "detail": detail, "location": location }))
        };
        parts.into_iter().filter_map(item).collect()
    }

    /// One page for each root that has skills, subagents or commands.
    pub(super) fn reports(&self) -> Value {
        let projects = self.projects.iter().filter(|project| {
            let view = project.workspace.view();
            view.skills().chain(view.entities().all()).next().is_some()
        });
        let reports = projects.map(|project| {
            let html = report::page(&project.workspace, &|file| project.shows(file), Path::new(""));
            json!({ "label": report::title(&project.workspace), "uri": project.uri(WorkspacePath::ROOT), "html": html })
        });
        reports.collect()
    }

    pub(super) fn skill_parts(&self, skill: &TextDocumentIdentifier) -> Option<Value> {
        let (project, names) = self.locate(&skill.uri)?;
        let id = project.workspace.index().id(&names[0])?;
        let (document, skill) = project.workspace.view().skill(id)?;
        let parts = overview::parts(&project.workspace, id);
        let items = |parts: Vec<Part>| self.items(project, parts);

        let view = project.workspace.view();
        let (copies, mut findings) = (view.copies(id), project.workspace.new_findings());
        findings.retain(|finding| finding.skill.is_some_and(|skill| copies.contains(&skill)));
        let findings = findings.into_iter().filter_map(|finding| {
            Some(json!({
                "label": finding.message,
                "detail": finding.rule.id,
                "severity": finding.severity.name(),
                "location": self.location(project, view.path(finding.file), finding.span)?,
            }))
        });

        Some(json!({
            "location": self.location(project, &document.path, skill.anchor)?,
            "findings": findings.collect::<Value>(),
            "triggers": items(parts.triggers),
            "lanes": items(parts.lanes),
            "routes": items(parts.routes),
            "scripts": items(parts.scripts),
            "audit": super::audit::to_json(&project.workspace, id),
        }))
    }
}
