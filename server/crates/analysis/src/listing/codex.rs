//! Codex: its roots, plugins and settings.

mod reading;

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::config::{Config, deciding, last, pairs, strings};
use super::entities;
use super::entry::{Entry, Origin};
use super::instructions;
use super::obstacle::{Obstacle, Spot, Stage};
use super::survey::{Survey, switched_off};
use crate::hosts::homes;
pub use reading::read;

const NAMES_ONLY: &str = "Codex gives its model names and paths, but no descriptions. To change that, set \
`omit_skill_descriptions = false` under `[features]` in its `config.toml`.";
const MANIFESTS: [&str; 3] =
    [".codex-plugin/plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"];
/// A `plugin.json` at the top of a plugin counts only with this schema.
const PORTABLE_SCHEMA: &str = "https://agent-plugins.org/schemas/";
/// Where Codex writes a plugin's commands as skills, when it installs the plugin.
const FROM_COMMANDS: &str = ".codex-plugin/migrated-command-skills";
const BYTES_IN_A_TOKEN: usize = 4;
/// The place of the user's own file among the layers of settings.
const PERSONAL: usize = 1;

pub fn list(survey: &mut Survey) {
    add_subagents(survey);

    let machine = survey.machine;
    let personal = machine.personal(homes::CODEX);
    let in_personal = |name| personal.as_ref().map(|folder| folder.join(name));
    let managed = machine.managed("/etc/codex", "/etc/codex", r"C:\ProgramData\OpenAI\Codex");
    let in_managed = |name| managed.as_ref().map(|folder| folder.join(name));

    let mut settings =
        vec![survey.config(in_managed("config.toml")), survey.config(in_personal("config.toml"))];
    let projects = match last(&settings, "/project_root_markers") {
        Value::Null => machine.up_to_repository(),
        markers => machine.up_to(&Vec::from_iter(strings(markers))),
    };

    let trust = settings[PERSONAL].get("/projects");
    let main = machine.main_checkout();
    let mut trustable = projects.iter().copied().chain(main.as_deref());
    if trustable.any(|folder| trust[&*folder.to_string_lossy()]["trust_level"] == "trusted") {
        settings.extend(projects.iter().rev().map(|folder| survey.config(folder.join(".codex/config.toml"))));
    }
    settings.push(survey.config(in_managed("managed_config.toml")));

    let mut names = vec!["AGENTS.override.md", "AGENTS.md"];
    names.extend(strings(last(&settings, "/project_doc_fallback_filenames")));
    for folder in projects.iter().copied().chain(personal.as_deref()) {
        survey.instructions.extend(instructions::first(machine, &[folder], &names));
    }

    let mut roots = Roots { survey, used: Vec::new() };
    for folder in &projects {
        roots.add(folder.join(".codex/skills"), Origin::Project);
    }
    for root in [in_personal("skills"), machine.in_home(".agents/skills")].into_iter().flatten() {
        roots.add(root, Origin::Personal);
    }

    roots.add_bundled(in_personal("skills/.system").unwrap_or_default(), &settings);
    if let Some(root) = in_managed("skills") {
        roots.add(root, Origin::Managed);
    }
    if let Some(plugin) = &machine.trial {
        let first = roots.survey.entries.len();
        roots.add_plugin(&plugin.folder);
        plugin.admit(roots.survey, first);
    }
    if let Some(cache) = in_personal("plugins/cache") {
        roots.add_plugins(&cache, &settings[PERSONAL]);
    }
    for folder in projects.iter().rev() {
        roots.add(folder.join(".agents/skills"), Origin::Project);
    }

    let used = roots.used;
    survey.merge_links();
    apply_settings(survey, &settings);

    let table = table_cost(&used, survey.names_only.is_some());
    survey.limit = survey.limit.map(|limit| limit.saturating_sub(table));
}

/// Codex numbers its roots, and shows each path from the number of its root.
struct Roots<'a, 'b> {
    survey: &'a mut Survey<'b>,
    used: Vec<PathBuf>,
}

impl Roots<'_, '_> {
    fn add(&mut self, root: PathBuf, origin: Origin) {
        self.add_of_plugin(root, origin, None);
    }

    fn add_of_plugin(&mut self, root: PathBuf, origin: Origin, plugin: Option<&str>) {
        let (files, first) = (&self.survey.machine.files, self.survey.entries.len());
        self.survey.add_root(root.clone(), origin, &|file, entry| reading::skill(&**files, file, entry));

        for at in first..self.survey.entries.len() {
            let Some(file) = self.survey.entries[at].file.clone() else { continue };
            let plugin = plugin.map(String::from).or_else(|| self.plugin_around(&files.resolve(&file)));

            let entry = &mut self.survey.entries[at];
            entry.aside =
                format!("r{}/{}", self.used.len(), file.strip_prefix(&root).unwrap_or(&file).display());
            entry.name.insert_str(0, &plugin.map(|plugin| plugin + ":").unwrap_or_default());
        }

        if self.survey.entries.len() > first {
            self.used.push(root);
        }
    }

    fn add_bundled(&mut self, root: PathBuf, settings: &[Config]) {
        if last(settings, "/skills/bundled/enabled") != false {
            for entry in self.survey.add_bundled() {
                entry.aside = format!("r{}/{}/SKILL.md", self.used.len(), entry.name);
            }
            self.used.push(root);
        }
    }

    fn add_plugins(&mut self, cache: &Path, settings: &Config) {
        for (id, plugin) in pairs(settings.get("/plugins")) {
            let Some((name, market)) = id.split_once('@') else { continue };
            if self.survey.machine.is_on_trial(name) {
                continue;
            }

            let versions = self.survey.children(&cache.join(market).join(name));
            let Some(folder) =
                versions.into_iter().max_by_key(|folder| (folder.ends_with("local"), version_of(folder)))
            else {
                continue;
            };

            let first = self.survey.entries.len();
            self.add_plugin(&folder);

            if plugin["enabled"] == false {
                let stop = switched_off(self.survey.machine, "plugins", settings, id);
                self.survey.entries[first..].iter_mut().for_each(|entry| entry.stop_at(stop.clone()));
            }
        }
    }

    fn add_plugin(&mut self, folder: &Path) {
        let portable = self.survey.config(folder.join("plugin.json"));
        if portable.get("/$schema").as_str().is_some_and(|schema| schema.starts_with(PORTABLE_SCHEMA)) {
            return self.add_portable_plugin(folder.join("skills"), portable.get("/name").as_str());
        }

        let (manifest, usual) = (self.manifest_in(folder).unwrap_or_default(), Value::from("skills"));
        for root in
            [FROM_COMMANDS].into_iter().chain(strings(manifest.values.get("skills").unwrap_or(&usual)))
        {
            self.add(folder.join(root).components().collect(), Origin::Plugin);
        }
    }

    /// Its manifest cannot move its skills, and they cannot be sorted into folders.
    fn add_portable_plugin(&mut self, root: PathBuf, name: Option<&str>) {
        let first = self.survey.entries.len();
        self.add_of_plugin(root.clone(), Origin::Plugin, name);

        for entry in &mut self.survey.entries[first..] {
            if let Some(file) = entry.file.as_deref().filter(|file| file.ancestors().nth(2) != Some(&root)) {
                let reason =
                    "In a plugin of this kind, Codex reads only the folders directly below `skills`.";
                entry.stop = Some(
                    Obstacle::new(Stage::Found, reason, "Move the skill there.").at(Spot::start_of(file)),
                );
            }
        }
    }

    fn manifest_in(&mut self, folder: &Path) -> Option<Config> {
        let file = MANIFESTS
            .iter()
            .map(|name| folder.join(name))
            .find(|file| self.survey.machine.files.is_file(file))?;
        Some(self.survey.config(file))
    }

    /// A skill below a plugin's manifest takes the plugin's name, whether or not that is installed.
    fn plugin_around(&mut self, file: &Path) -> Option<String> {
        let manifest = file.ancestors().skip(1).find_map(|folder| self.manifest_in(folder))?;
        manifest.get("/name").as_str().map(String::from)
    }
}

/// The table of roots comes out of the budget, less what the shorter instructions that go with it save.
fn table_cost(roots: &[PathBuf], is_names_only: bool) -> usize {
    let saved = if is_names_only { 144 } else { 143 };

    let rows: usize = roots.iter().map(|root| "- `r0` = ``\n".len() + root.as_os_str().len()).sum();
    rows.saturating_sub(saved).next_multiple_of(BYTES_IN_A_TOKEN)
}

fn version_of(folder: &Path) -> Vec<u64> {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    name.split(['.', '-', '+']).map_while(|number| number.parse().ok()).collect()
}

fn apply_settings(survey: &mut Survey, settings: &[Config]) {
    let (machine, personal) = (survey.machine, &settings[PERSONAL]);
    let real_file =
        |written: &str| Some(machine.files.resolve(&machine.expand(written, personal.file.parent()?)?));

    survey.switch_off("skills.config", |entry: &Entry| {
        let names_it = |rule: &&Value| {
            rule["name"] == *entry.name
                || rule["path"].as_str().is_some_and(|path| real_file(path) == entry.real_file)
        };
        let rule = personal
            .get("/skills/config")
            .as_array()?
            .iter()
            .rfind(names_it)
            .filter(|rule| rule["enabled"] == false)?;
        Some((personal, rule["name"].as_str().or(rule["path"].as_str())?.into()))
    });

    let pointer = "/skills/include_instructions";
    let silent = deciding(settings, pointer).filter(|layer| layer.get(pointer) == false);
    survey.switch_off("skills.include_instructions", |_| Some((silent?, "include_instructions".into())));

    if last(settings, "/features/omit_skill_descriptions") != false {
        survey.names_only = Some(NAMES_ONLY);
    }

    let fixed = last(settings, "/skills/max_context_tokens").as_u64().map(|tokens| tokens.min(10_000));
    let tokens = fixed.or(last(settings, "/model_context_window").as_u64().map(|window| window / 50));
    survey.limit = tokens.map(|tokens| tokens as usize * BYTES_IN_A_TOKEN).or(survey.limit);
}

fn add_subagents(survey: &mut Survey) {
    let (machine, personal) = (survey.machine, survey.machine.personal(homes::CODEX));
    let projects =
        machine.up_to_repository().into_iter().map(|folder| (folder.join(".codex"), Origin::Project));

    for (folder, origin) in projects.chain(personal.map(|folder| (folder, Origin::Personal))) {
        entities::add_within(survey, &folder, origin);
    }
}
