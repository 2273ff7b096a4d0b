//! Where pages may be filed, and where a skill's text says to put them.

use crate::cues;
use syntax::parse::markdown::Markdown;
use syntax::parse::table;
use syntax::parse::yaml::{Node, SyntaxError, Value};
use syntax::text::lines::{line_at, line_end, lines};
use syntax::text::{Span, WorkspacePath, path, pattern};

pub const JSON_RULES: &str = "_brain-filing-rules.json";
pub const MARKDOWN_RULES: &str = "_brain-filing-rules.md";
pub const BRAIN_RESOLVER: &str = "brain/RESOLVER.md";

#[derive(Debug, Default)]
pub struct FilingRules {
    pub folders: Vec<Folder>,
    pub fault: Option<(Span, String)>,
}

#[derive(Debug)]
pub struct Folder {
    /// See [`folder_of`].
    pub path: Box<str>,
    pub span: Span,
    /// What belongs there, in the rules' own words.
    pub purpose: Box<str>,
}

/// A sentence that tells the agent to save a page somewhere.
#[derive(Debug)]
pub struct PageWrite {
    pub path: Box<str>,
    pub span: Span,
}

impl FilingRules {
    pub fn allows(&self, folder: &str) -> bool {
        self.rule_for(folder).is_some()
    }

    /// The narrowest rule that allows a folder.
    pub fn rule_for(&self, folder: &str) -> Option<&Folder> {
        // `people/../accounts` is not in `people`.
        let resolved = WorkspacePath::ROOT.join(folder);
        self.folders
            .iter()
            .rev()
            .filter(|allowed| resolved.as_ref().is_some_and(|folder| path::is_within(folder, &allowed.path)))
            .max_by_key(|allowed| allowed.path.len())
    }
}

pub fn is_brain_resolver(file: &str) -> bool {
    file.strip_suffix(BRAIN_RESOLVER).is_some_and(|above| above.is_empty() || above.ends_with('/'))
}

/// The fixed folders at the start of a path or pattern, without outer slashes.
pub fn folder_of(written: &str) -> &str {
    let written = written.trim().trim_start_matches("./").trim_start_matches('/');
    let is_fixed = |part: &&str| {
        !part.is_empty()
            && !part.ends_with(".md")
            && !part.contains(['<', '{', '[', '*', '$'])
            && !part.contains("YYYY")
    };

    written
        .split('/')
        .take_while(is_fixed)
        .last()
        .map_or(&written[..0], |last| &written[..Span::of(last, written).end()])
}

pub fn from_json(text: &str, parsed: Result<Node, SyntaxError>) -> FilingRules {
    let broken = |span, cause: String| FilingRules { folders: Vec::new(), fault: Some((span, cause)) };
    let root = match parsed {
        Ok(root) => root,
        Err(error) => {
            let line = line_at(text, error.offset.min(text.trim_end().len())).slice(text).trim();
            return broken(Span::of(line, text), format!("it is not JSON: {}", error.cause));
        }
    };

    let first_line =
        |node: &Node| Span::new(node.span.start(), line_end(text, node.span.start()).min(node.span.end()));
    let Some(Value::List(rules)) = root.get("rules").map(|rules| &rules.value) else {
        return broken(first_line(&root), "it has no `rules` list".into());
    };

    let mut folders = Vec::new();
    for rule in
        rules.iter().chain(root.get("sources_dir").filter(|sources| sources.get("directory").is_some()))
    {
        let Some((written, span)) = rule.get("directory").and_then(|directory| directory.strings().next())
        else {
            return broken(first_line(rule), "this rule has no `directory`".into());
        };
        let purpose =
            ["description", "purpose", "kind"].iter().find_map(|key| rule.get(key)?.text()).unwrap_or("");
        folders.push(Folder { path: folder_of(written).into(), span, purpose: purpose.into() });
    }

    FilingRules { folders, fault: None }
}

pub fn from_tables(prose: &str) -> FilingRules {
    let mut folders = Vec::new();
    for table in table::tables(prose) {
        let is_wrong = |column: usize| {
            let header = table.header.cells.get(column);
            header.is_some_and(|header| cues::columns::WRONG_WAY.is_match(header))
        };

        let cells = table
            .rows
            .iter()
            .flat_map(|row| row.cells.iter().enumerate().map(move |(column, cell)| (row, column, cell)));

        for (row, _, cell) in cells.filter(|(_, column, _)| !is_wrong(*column)) {
            let others: Vec<&str> = row.cells.iter().copied().filter(|other| other != cell).collect();
            let paths = pattern!(r"`(/?[\w.-]+/[^`\s]*)`|(?:^|[\s*])([\w-]+(?:/[\w-]+)*/)(?:$|[\s*,])")
                .captures_iter(cell);
            let found =
                paths.filter_map(|path| path.get(1).or(path.get(2))).map(|path| folder_of(path.as_str()));
            let found = found.filter(|folder| !folder.is_empty() && !folder.starts_with("skills"));

            folders.extend(found.map(|folder| Folder {
                path: folder.into(),
                span: Span::of(folder, prose),
                purpose: others.join(" — ").into(),
            }));
        }
    }

    FilingRules { folders, fault: None }
}

pub fn page_writes(prose: &str, body: &Markdown) -> Vec<PageWrite> {
    let order = &cues::filing::ORDER;
    let negation = &cues::filing::NEGATION;
    let working = &cues::filing::WORKING_FILE;
    let mut writes = Vec::new();

    for line in lines(prose).filter(|line| line.contains('/')) {
        for found in order.captures_iter(line) {
            let (Some(whole), Some(object), Some(target)) = (found.get(0), found.get(1), found.get(2)) else {
                continue;
            };

            let written = target.as_str().trim_end_matches(['.', ':', '*']);
            let sentence = line[..target.start()].rsplit(". ").next().unwrap_or("");
            let is_page = match path::extension(written) {
                Some(extension) => extension == "md",
                None => whole.as_str().contains('`') || written.ends_with('/'),
            };

            let is_noun = cues::filing::ARTICLE.is_match(&line[..whole.start()])
                && whole.as_str().to_lowercase().starts_with("file");
            let span = Span::of(written, prose);
            let is_warning = body
                .headings_over(span.start())
                .take(1)
                .any(|heading| cues::filing::WARNING_HEADING.is_match(heading.title.slice(prose)));

            let first_folder = written.split('/').next().unwrap_or(written);
            let is_mention = cues::filing::ONLY_MENTIONED.is_match(object.as_str());
            let is_working = working.is_match(first_folder) || working.is_match(object.as_str());

            if is_page
                && !is_mention
                && !is_noun
                && !is_warning
                && !is_working
                && !negation.is_match(sentence)
            {
                writes.push(PageWrite { path: written.into(), span });
            }
        }
    }

    writes
}
