//! The two files that describe a bundle: gbrain's `skillpack.json`, and ours for what that cannot say.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Bundle, File, Files, Route};
use analysis::disk::Disk;
use analysis::facts::skill::Skill;
use syntax::text::{WorkspacePath, one_line, path, pattern, without_bom};

pub(super) const SKILLPACK: &str = "skillpack.json";
/// gbrain lists its own skills in the second.
pub(super) const MANIFESTS: [&str; 2] = [SKILLPACK, "openclaw.plugin.json"];
const API_VERSION: &str = "gbrain-skillpack-v1";
const OURS: &str = "skillsight-bundle.json";
const VERSION: u64 = 1;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Manifest {
    api_version: Option<String>,
    pub skills: Vec<String>,
    pub excluded_from_install: Vec<String>,
    pub shared_deps: Vec<String>,
    unit_tests: Vec<String>,
    e2e_tests: Vec<String>,
    llm_evals: Vec<String>,
    routing_evals: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Routes {
    version: u64,
    /// A skill's folder, and its routes' triggers.
    routes: BTreeMap<String, Vec<String>>,
    /// A skill's folder, and its always-on heading. The first release passes over this key.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    always_on: BTreeMap<String, String>,
}

impl Manifest {
    pub fn read(disk: &Disk, file: &WorkspacePath) -> anyhow::Result<Manifest> {
        let manifest: Manifest = serde_json::from_value(read_json(disk, file)?)
            .with_context(|| format!("`{file}` is malformed"))?;
        let version = manifest.api_version.as_deref().unwrap_or(API_VERSION);
        ensure!(version == API_VERSION, "`{file}` is of `{version}`; this skillsight reads `{API_VERSION}`");
        Ok(manifest)
    }

    /// Paths and globs.
    pub fn tests(&self) -> impl Iterator<Item = &String> {
        [&self.unit_tests, &self.e2e_tests, &self.llm_evals, &self.routing_evals].into_iter().flatten()
    }
}

/// `None` for a pack that another tool made.
pub(super) fn read_routes(disk: &Disk) -> anyhow::Result<Option<BTreeMap<String, Route>>> {
    if !disk.root().join(OURS).exists() {
        return Ok(None);
    }

    let stored = read_json(disk, WorkspacePath::new(OURS))?;
    let version = &stored["version"];
    ensure!(*version == VERSION, "`{OURS}` is of version {version}; this skillsight reads version {VERSION}");

    let Routes { routes, mut always_on, .. } =
        serde_json::from_value(stored).with_context(|| format!("`{OURS}` is malformed"))?;
    let routes = routes.into_iter().map(|(skill, triggers)| {
        let always_on = always_on.remove(&skill);
        (skill, Route { triggers, always_on })
    });
    Ok(Some(routes.collect()))
}

pub(super) fn read_json(disk: &Disk, file: &WorkspacePath) -> anyhow::Result<Value> {
    ensure!(disk.real_path(file).is_some(), "the link `{file}` leaves the folder");
    let (text, _) = disk.read(file).map_err(|cause| anyhow::anyhow!("cannot use `{file}`: {cause}"))?;
    serde_json::from_str(without_bom(&text)).with_context(|| format!("`{file}` is not JSON"))
}

/// A name that gbrain takes for a pack.
pub fn pack_name(wanted: &str) -> String {
    let name = pattern!("[^a-z0-9]+").replace_all(&wanted.to_lowercase(), "-").into_owned();
    let name = name[..name.len().min(56)].trim_matches('-');
    let is_fit = name.len() > 1 && name.starts_with(|c: char| c.is_ascii_lowercase());
    if is_fit { name.into() } else { format!("skills-{name}").trim_end_matches('-').into() }
}

/// The bundle's files and the two that describe them. Author, licence and the like are those of `lead`.
pub fn described(bundle: Bundle, name: &str, lead: &Skill) -> anyhow::Result<Files> {
    let fields = &lead.frontmatter;
    let field = |key: &str| {
        let text = fields.text(key).or_else(|| fields.get("metadata")?.get(key)?.text());
        text.filter(|text| !text.trim().is_empty())
    };

    let names: Vec<&str> = bundle.skills.keys().map(|folder| path::file_name(folder)).collect();
    let description = field("description").filter(|_| names.len() == 1);
    let files = || bundle.files.iter().map(|(file, _)| file);
    let shared: Vec<&str> =
        files().filter(|file| !bundle.is_in_a_skill(file) && !bundle.tests.contains(*file)).collect();
    let list_for = |test: &str| match test {
        _ if test.contains("e2e") || test.contains("integration") => "e2e_tests",
        _ if test.contains("eval") => "llm_evals",
        _ => "unit_tests",
    };

    let mut manifest = json!({
        "api_version": API_VERSION,
        "name": name,
        "version": field("version").filter(|text| pattern!(r"^\d+\.\d+\.\d+$").is_match(text)).unwrap_or("0.1.0"),
        "description": description.map_or_else(|| format!("Skills: {}", names.join(", ")), one_line),
        "author": field("author").unwrap_or("unknown"),
        "license": field("license").unwrap_or("UNLICENSED"),
        "homepage": field("homepage").unwrap_or("https://example.invalid"),
        "gbrain_min_version": "0.36.0",
        "skills": bundle.skills.keys().collect::<Vec<_>>(),
        "shared_deps": shared,
        "routing_evals": files().filter(|file| path::file_name(file) == analysis::facts::fixtures::FILE).collect::<Vec<_>>(),
    });

    for list in ["unit_tests", "e2e_tests", "llm_evals"] {
        manifest[list] = bundle.tests.iter().filter(|test| list_for(test) == list).cloned().collect();
    }

    let mut routes = Routes { version: VERSION, routes: BTreeMap::new(), always_on: BTreeMap::new() };
    for (skill, route) in bundle.skills {
        routes.always_on.extend(route.always_on.map(|heading| (skill.clone(), heading)));
        routes.routes.insert(skill, route.triggers);
    }

    let routes = serde_json::to_value(routes)?;
    let mut files = bundle.files;
    for (name, value) in [(SKILLPACK, manifest), (OURS, routes)] {
        files.insert(name, File { bytes: format!("{value:#}\n").into(), is_executable: false })?;
    }
    Ok(files)
}
