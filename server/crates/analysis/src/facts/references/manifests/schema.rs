//! What Claude Code and Gemini CLI demand of a manifest. `tests/run hosts` holds this to the real programs.

use super::flaws::{Flaw, is_list, is_number, is_object, opening, string};
use super::{CLAUDE_FOLDER, GEMINI_FILE, hooks};
use syntax::parse::yaml::Node;
use syntax::text::{Span, WorkspacePath, excerpt, pattern};

#[derive(Clone, Copy)]
enum Shape {
    Text,
    Texts,
    Url,
    Boolean,
    List,
    Object,
    Person,
    Paths,
    /// Paths, or what such a file would hold.
    PathsOrInline,
}

#[rustfmt::skip]
const PLUGIN: &[(&str, Shape)] = &[
    ("$schema", Shape::Text), ("displayName", Shape::Text), ("version", Shape::Text), ("description", Shape::Text),
    ("author", Shape::Person), ("homepage", Shape::Url), ("repository", Shape::Text), ("license", Shape::Text),
    ("keywords", Shape::Texts), ("defaultEnabled", Shape::Boolean), ("dependencies", Shape::List),
    ("channels", Shape::List), ("settings", Shape::Object), ("userConfig", Shape::Object),
    ("skills", Shape::Paths), ("agents", Shape::Paths), ("outputStyles", Shape::Paths),
    ("commands", Shape::PathsOrInline), ("hooks", Shape::PathsOrInline), ("mcpServers", Shape::PathsOrInline),
    ("lspServers", Shape::PathsOrInline),
];
const ENTRY: &[(&str, Shape)] =
    &[("category", Shape::Text), ("tags", Shape::Texts), ("strict", Shape::Boolean)];
const MARKETPLACE: &[(&str, Shape)] = &[
    ("owner", Shape::Person),
    ("version", Shape::Text),
    ("description", Shape::Text),
    ("plugins", Shape::List),
];
const METADATA: &[(&str, Shape)] =
    &[("pluginRoot", Shape::Text), ("version", Shape::Text), ("description", Shape::Text)];
/// The kinds of remote source, each with the key that it cannot do without.
const SOURCES: [(&str, &str); 4] =
    [("github", "repo"), ("url", "url"), ("git-subdir", "path"), ("npm", "package")];

struct Checker<'a> {
    text: &'a str,
    /// What follows from a flaw in the part that is being read.
    effect: &'static str,
    entry: Option<Span>,
    flaws: Vec<Flaw>,
}

pub fn check(file: &WorkspacePath, text: &str, root: &Node) -> Vec<Flaw> {
    let (effect, read): (_, fn(&mut Checker, &Node)) = match (file.parent().file_name(), file.file_name()) {
        (_, GEMINI_FILE) => ("Gemini CLI refuses the extension", |it, root| it.extension(root)),
        (CLAUDE_FOLDER, "plugin.json") => ("Claude Code refuses the plugin", |it, root| it.plugin(root)),
        (CLAUDE_FOLDER, _) => ("Claude Code refuses the marketplace", |it, root| it.marketplace(root)),
        _ => return Vec::new(),
    };

    let mut checker = Checker { text, effect, entry: None, flaws: Vec::new() };
    if is_object(root) {
        read(&mut checker, root);
    } else {
        checker.refuse(opening(root), "root", "This file holds no JSON object", "Write one, with a `name`");
    }
    checker.flaws
}

impl Checker<'_> {
    fn refuse(&mut self, span: Span, cause: &str, fault: &str, advice: &str) -> &mut Flaw {
        let flaw = Flaw::ignored(span, cause, format!("{fault}, so {}. {advice}.", self.effect));
        self.flaws.push_mut(Flaw { is_fatal: true, entry: self.entry, ..flaw })
    }

    fn require<'n>(&mut self, object: &'n Node, key: &str) -> Option<&'n Node> {
        let value = object.get(key);
        if value.is_none() {
            self.refuse(opening(object), &format!("no {key}"), &format!("There is no `{key}`"), "Add it");
        }
        value
    }

    fn name(&mut self, object: &Node, is_allowed: fn(&str) -> bool, advice: &str) {
        if let Some(name) = self.require(object, "name").filter(|name| !string(name).is_some_and(is_allowed))
        {
            let fault = format!("`{}` cannot be a `name`", excerpt(name.inner().slice(self.text)));
            self.refuse(name.span, "name", &fault, advice);
        }
    }

    /// Users type it as a part of `plugin@marketplace`.
    fn id(&mut self, object: &Node) {
        let is_allowed = |name: &str| pattern!(r"^[A-Za-z0-9][A-Za-z0-9._-]*$").is_match(name);
        self.name(object, is_allowed, "Use only letters, digits, dots, hyphens and underscores");
    }

    fn extension(&mut self, root: &Node) {
        let is_allowed = |name: &str| pattern!(r"^[A-Za-z0-9-]+$").is_match(name);
        self.name(root, is_allowed, "Use only letters, digits and hyphens");
        self.require(root, "version");
    }

    fn plugin(&mut self, root: &Node) {
        self.name(root, |name| !name.is_empty() && !name.contains(' '), "Write a string without spaces");
        self.fields(root, PLUGIN);
        self.inline_hooks(root);
    }

    fn inline_hooks(&mut self, plugin: &Node) {
        for events in plugin.get("hooks").into_iter().flat_map(Node::items).filter(|it| is_object(it)) {
            self.flaws.extend(hooks::check_events(self.text, events));
        }
    }

    fn marketplace(&mut self, root: &Node) {
        self.id(root);
        self.require(root, "owner");
        self.fields(root, MARKETPLACE);

        let metadata = root.get("metadata");
        metadata.inspect(|metadata| self.fields(metadata, METADATA));
        let has_base = metadata.is_some_and(|metadata| metadata.get("pluginRoot").is_some());

        let entries = self.require(root, "plugins").filter(|entries| is_list(entries));
        self.effect = "Claude Code cannot install the plugin";
        for entry in entries.into_iter().flat_map(Node::items) {
            self.entry = Some(entry.span);
            if is_object(entry) {
                self.offer(entry, has_base);
            } else {
                self.refuse(
                    entry.span,
                    "entry",
                    "This entry is not an object",
                    "Give it a `name` and a `source`",
                );
            }
        }
    }

    fn offer(&mut self, entry: &Node, has_base: bool) {
        self.id(entry);
        self.require(entry, "source").inspect(|source| self.source(source, has_base));
        self.fields(entry, PLUGIN);
        self.fields(entry, ENTRY);
        self.inline_hooks(entry);

        if let Some(path) =
            entry.get("hooks").filter(|hooks| string(hooks).is_some_and(|it| it.starts_with("./")))
        {
            let message = "A marketplace's entry cannot give `hooks` as a path, so Claude Code loads the plugin only \
                           in part. Remove the key if the file is `hooks/hooks.json`, or else move it to `plugin.json`.";
            self.flaws.push(Flaw::ignored(path.span, "hooks as a path", message.into()));
        }
    }

    fn source(&mut self, source: &Node, has_base: bool) {
        let advice = "Write a path that starts with `./`, or an object such as `{\"source\": \"github\", \"repo\": …}`";
        let kind = source.get("source").and_then(string);

        match (string(source), SOURCES.iter().find(|(known, _)| Some(*known) == kind)) {
            (Some(name), _) if has_base && !name.contains(['/', ':']) => {}
            (Some(path), _) if !path.contains(':') => self.path("source", source, !has_base),
            (_, Some((_, key))) => _ = self.require(source, key),
            // Later releases may know more kinds, but this one is Codex's.
            (None, None) if kind.is_some_and(|kind| !["local", "git", "directory"].contains(&kind)) => {}
            _ => _ = self.refuse(source.span, "kind of source", "This is no form of `source`", advice),
        }
    }

    fn fields(&mut self, object: &Node, shapes: &[(&str, Shape)]) {
        for &(key, shape) in shapes {
            object.get(key).inspect(|value| self.value(key, value, shape));
        }
    }

    fn value(&mut self, key: &str, value: &Node, shape: Shape) {
        let (written, text) = (value.span.slice(self.text), string(value));
        let are_texts = is_list(value) && value.items().iter().all(|item| string(item).is_some());

        let (wanted, mend) = match shape {
            Shape::Text if text.is_none() => {
                let url = value.get("url").filter(|url| key == "repository" && string(url).is_some());
                let url = url.map(|url| url.span.slice(self.text).into());
                ("a string", url.or_else(|| is_number(value).then(|| format!("\"{written}\""))))
            }
            Shape::Texts if !are_texts => {
                let words = text.map(|text| Vec::from_iter(text.split(',').map(str::trim)));
                ("a list of strings", words.and_then(|words| serde_json::to_string(&words).ok()))
            }
            Shape::Url
                if !text.is_some_and(|url| pattern!(r"^\s*[A-Za-z][A-Za-z0-9+.-]*:").is_match(url)) =>
            {
                ("a whole URL", None)
            }
            Shape::Boolean if !["true", "false"].contains(&written) => {
                ("`true` or `false`", text.filter(|text| ["true", "false"].contains(text)).map(String::from))
            }
            Shape::List if !is_list(value) => ("a list", None),
            Shape::Object if !is_object(value) => ("an object", None),
            Shape::Person if value.get("name").is_none() => {
                ("an object with a `name`", text.map(|_| format!("{{\"name\": {written}}}")))
            }
            Shape::Person => {
                return self
                    .fields(value, &[("name", Shape::Text), ("email", Shape::Text), ("url", Shape::Text)]);
            }
            Shape::Paths if text.is_none() && !are_texts => ("a path or a list of paths", None),
            Shape::PathsOrInline if !is_path_or_inline(key, value) => {
                ("a path, a list of paths or an object", None)
            }
            Shape::Paths | Shape::PathsOrInline => {
                return value.items().iter().for_each(|item| self.path(key, item, true));
            }
            _ => return,
        };

        let advice = mend.as_ref().map_or("Correct it".into(), |mend| format!("Write `{}`", excerpt(mend)));
        self.refuse(value.span, key, &format!("`{key}` is not {wanted}"), &advice).mend_with(mend, true);
    }

    fn path(&mut self, key: &str, node: &Node, can_mend: bool) {
        let Some(path) = string(node) else { return };
        let (shown, is_server) = (excerpt(path), key == "mcpServers");
        let is_bundle = is_server && (path.ends_with(".mcpb") || path.ends_with(".dxt"));
        let ending = match key {
            "agents" => ".md",
            "hooks" | "lspServers" | "mcpServers" if !is_bundle => ".json",
            _ => "",
        };

        if path.split('/').any(|part| part == "..") {
            let fault = format!("`{shown}` under `{key}` climbs with `..`");
            let advice =
                "Write it from the folder that holds `.claude-plugin`, and keep the files inside that";
            self.refuse(node.span, "climbs", &fault, advice);
        } else if !path.ends_with(ending) {
            let fault = format!("`{shown}` under `{key}` is not a `{ending}` file");
            self.refuse(node.span, &format!("ending of {key}"), &fault, "Name each file by its path");
        } else if !(path.starts_with("./")
            || is_bundle
            || (path == "." && ["skills", "source"].contains(&key)))
        {
            let is_relative = can_mend && !path.is_empty() && !path.starts_with(['/', '~', '$']);
            let mend = is_relative.then(|| format!("\"./{}\"", node.inner().slice(self.text)));
            let fault = format!("`{shown}` under `{key}` does not start with `./`");
            self.refuse(node.span, "no dot", &fault, "Write it as a path that does").mend_with(mend, true);
        }
    }
}

fn is_path_or_inline(key: &str, value: &Node) -> bool {
    let fits = |item: &Node| string(item).is_some() || (is_object(item) && key != "commands");
    let is_command = |(_, it): &(Node, Node)| it.get("source").or(it.get("content")).is_some();

    match is_object(value) {
        true => key != "commands" || value.entries().iter().all(is_command),
        false => string(value).is_some() || (is_list(value) && value.items().iter().all(fits)),
    }
}
