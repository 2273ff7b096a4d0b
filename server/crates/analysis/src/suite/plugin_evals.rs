//! Reads the cases of `claude plugin eval`: folders under `evals/` with a `prompt.md`, a `case.yaml` or both.

mod grader;

use std::collections::BTreeSet;

use super::cases::Fault;
use crate::facts::cases::Case;
use crate::index::FileId;
use crate::workspace::Workspace;
use syntax::parse::frontmatter;
use syntax::parse::yaml::{self, Node};
use syntax::text::{Span, WorkspacePath, WorkspacePathBuf};

/// With the file that has its prompt.
type PluginCase = (WorkspacePathBuf, Case);

/// Those in the skill's own `evals/`, and those of its plugin that are about it.
pub fn find(workspace: &Workspace, id: FileId) -> Result<Vec<PluginCase>, Fault> {
    let view = workspace.view();
    let (folder, catalog) = (view.path(id).parent(), view.catalog_of(id));
    let mut cases = Vec::new();
    for case in folders_in(workspace, &folder.child("evals")) {
        cases.push(read(workspace, &case)?.0);
    }

    let plugin = folder.ancestors().skip(1).find(|above| view.is_plugin(above)).unwrap_or(catalog.parent());
    let is_only_skill = view.members(catalog).nth(1).is_none();
    let shared =
        if plugin == folder { BTreeSet::new() } else { folders_in(workspace, &plugin.child("evals")) };

    for case in shared {
        let is_ours = |word: &str| view.named(word).any(|named| view.copies(id).contains(&named));
        let is_filed_here = is_only_skill || case.below(plugin).unwrap_or("").split('/').any(is_ours);

        // A fault stops only the skill that the case is evidently about.
        match read(workspace, &case) {
            Ok((found, words)) if is_filed_here || words.iter().any(|word| is_ours(word)) => {
                cases.push(found)
            }
            Err(fault) if is_filed_here => return Err(fault),
            _ => {}
        }
    }
    Ok(cases)
}

fn folders_in(workspace: &Workspace, evals: &WorkspacePath) -> BTreeSet<WorkspacePathBuf> {
    let files = workspace.disk().walk(evals, |folder| !["mocks", "results"].contains(&folder));
    let files = files.iter().map(|file| evals.child(file));
    let cases = files.filter(|file| ["prompt.md", "case.yaml"].contains(&file.file_name()));
    cases.map(|file| file.parent().to_owned()).filter(|folder| **folder != *evals).collect()
}

/// With its tags and the words of its graders' skills, any of which may be a skill's name.
fn read(workspace: &Workspace, folder: &WorkspacePath) -> Result<(PluginCase, Vec<String>), Fault> {
    let disk = workspace.disk();
    let fault = |file: &WorkspacePath, cause: String| Fault { place: file.to_string(), cause };
    let [page_file, data_file] = ["prompt.md", "case.yaml"].map(|name| folder.child(name));

    let data = disk.text_inside(&data_file).map(|text| yaml::parse(&text, Span::new(0, text.len())));
    let data = data
        .transpose()
        .map_err(|error| fault(&data_file, format!("it does not parse ({})", error.cause)))?;
    let under = |key: &str| data.as_ref().and_then(|data| data.get(key));

    let page = disk.text_inside(&page_file).unwrap_or_default();
    let head = frontmatter::parse(&page);
    let (file, prompt) = match syntax::text::without_bom(&page[head.body_start..]).trim() {
        "" => (
            data_file.clone(),
            under("execution").and_then(|it| it.get("prompt")?.text()).unwrap_or("").trim(),
        ),
        prompt => (page_file, prompt),
    };
    if prompt.is_empty() {
        return Err(fault(folder, "a case needs a prompt".into()));
    }

    let mut graders = Vec::new();
    for listed in under("graders").map_or(&[][..], Node::items) {
        let name = listed.get("name").and_then(Node::text).unwrap_or("");
        graders
            .push(grader::read(name, &|key| listed.get(key), "").map_err(|cause| fault(&data_file, cause))?);
    }

    for name in disk.walk(&folder.child("graders"), |_| false).iter().filter(|name| name.ends_with(".md")) {
        let file = folder.child("graders").child(name);
        let text = disk.text_inside(&file).unwrap_or_default();
        let head = frontmatter::parse(&text);

        let read = grader::read(name.trim_end_matches(".md"), &|key| head.get(key), &text[head.body_start..]);
        graders.push(read.map_err(|cause| fault(&file, cause))?);
    }

    let tags =
        head.get("tags").or(under("tags")).into_iter().flat_map(Node::strings).map(|(tag, _)| tag.into());
    let words = tags.chain(graders.iter().flat_map(grader::skill_words)).collect();

    let is_set = |key: &&str| under("context").is_some_and(|context| context.get(key).is_some());
    let needs = ["scaffold_script", "history_file", "add_dirs"].into_iter().find(is_set);
    let obstacle = needs.map(|key| format!("only `claude plugin eval` can set up its `{key}`"));
    let case =
        Case { prompt: prompt.replace("\r\n", "\n"), assertions: graders, obstacle, ..Case::default() };
    Ok(((file, case), words))
}
