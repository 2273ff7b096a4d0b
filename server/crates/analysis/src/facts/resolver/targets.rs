//! The ways people write "this skill": a path, a link, a name in code, a slash command, a token.

use smallvec::SmallVec;

use crate::cues;
use syntax::text::accents::is_in_word;
use syntax::text::{Span, path, pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A path that ends in `SKILL.md`.
    SkillFile,
    /// Any other path that could be a skill's folder.
    Folder,
    /// `skills/steep.md`.
    FlatFile,
    Name,
    /// `[skill:steep]`.
    Token,
}

impl Form {
    pub fn name_in(self, text: &str) -> &str {
        match self {
            Form::SkillFile => text.rsplit(['/', '\\']).nth(1).unwrap_or(&text[..0]),
            Form::Folder => path::file_name(text.trim_end_matches('/')),
            Form::FlatFile => path::file_name(text).trim_end_matches(".md"),
            Form::Name | Form::Token => text,
        }
    }

    pub fn is_path(self) -> bool {
        !matches!(self, Form::Name | Form::Token)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mention<'a> {
    pub text: &'a str,
    pub outer: &'a str,
    pub form: Form,
    pub namespace: Option<&'a str>,
    /// A word with no markup, which may well be prose.
    pub is_plain: bool,
    pub is_foreign: bool,
}

impl<'a> Mention<'a> {
    pub fn name(&self) -> &'a str {
        self.form.name_in(self.text)
    }

    /// What people write in a skill column when no skill is meant.
    pub fn is_filler(&self) -> bool {
        let words = [
            "none", "n/a", "na", "manual", "any", "all", "various", "direct", "inline", "same", "tbd",
            "todo", "human", "user", "you", "me", "agent", "nobody",
        ];
        words.contains(&self.text)
            || self.text.starts_with("mcp_")
            || (self.is_plain && !self.text.is_ascii())
    }
}

pub struct Leading<'a> {
    pub targets: SmallVec<[Mention<'a>; 1]>,
    /// What follows the last target.
    pub note: &'a str,
}

/// The targets that open `text`, for as long as only `+`, `→`, "or" and the like stand between them.
pub fn leading(text: &str) -> Leading<'_> {
    let mut found = Leading { targets: SmallVec::new(), note: text };

    // No target opens with a quote, and most trigger cells do.
    if text.starts_with('"') {
        return found;
    }

    let verb = &cues::routes::LEADING_VERB;
    let is_marked = text.starts_with(['`', '[']);
    let mut rest = if is_marked { text } else { verb.find(text).map_or(text, |verb| &text[verb.end()..]) };
    let after_verb = rest.len() < text.len();

    while let Some(mut mention) = first(rest) {
        let after = &rest[mention.outer.len()..];
        if mention.is_plain && (after_verb || !ends_a_plain_word(after)) {
            break;
        }

        mention.is_foreign =
            cues::absence::ANOTHER_PACK.is_match(after) || text.starts_with(['R', 'r']) && after_verb;
        found.targets.push(mention);
        found.note = after;

        if after.is_empty() {
            break;
        }

        let connector = &cues::routes::CONNECTOR;
        let Some(connector) = connector.find(after) else { break };
        rest = &after[connector.end()..];
    }

    found
}

/// The target at the very start of `text`.
pub fn first(text: &str) -> Option<Mention<'_>> {
    let stars = text.bytes().take(2).take_while(|&byte| byte == b'*').count();
    let inner = &text[stars..];
    let mut mention = match inner.as_bytes().first()? {
        b'`' => {
            let end = inner[1..].find('`')? + 1;
            Mention { outer: &inner[..=end], ..from_code(inner[1..end].trim())? }
        }
        b'[' => from_brackets(inner)?,
        _ => {
            let word = pattern!(r"^(?:[\w.~$/@:\\-]|--)*[\w/]").find(inner)?.as_str();
            let mention = from_code(word)?;
            Mention {
                is_plain: stars == 0 && mention.text == word && mention.form != Form::SkillFile,
                ..mention
            }
        }
    };

    let end = stars + mention.outer.len();
    let closing = text[end..].bytes().take(stars).take_while(|&byte| byte == b'*').count();

    // `**name:**` closes after its colon; `**two words**` is no name.
    if closing < stars && !text[end..].starts_with(":*") && !inner.starts_with(['`', '[']) {
        return None;
    }

    mention.outer = &text[..end + closing];
    Some(mention)
}

/// Every `SKILL.md` path and `[skill:…]` token in running text.
pub fn explicit(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let found = pattern!(r"\[skill:[^\]\s]+\]|[^\s`'\x22(\[|,*]*/SKILL\.md").find_iter(text);
    let is_label = |end: usize| text[end..].trim_start_matches('`').starts_with("](");
    found.filter(move |found| !is_label(found.end())).filter_map(|found| {
        let mention = first(found.as_str()).filter(|mention| mention.outer.len() == found.as_str().len())?;
        let is_glob = text[..found.start()].ends_with('*') && mention.text.starts_with('/');
        (!is_glob).then_some(mention)
    })
}

fn ends_a_plain_word(after: &str) -> bool {
    pattern!(r"^\s*(?:$|[(（|+,;.。；→—–]|->|[/-] |--|:\s|:$)").is_match(after)
}

fn from_brackets(text: &str) -> Option<Mention<'_>> {
    // A wiki link: `[[steep]]`, or `[[skills/steep/SKILL|Steeping]]`.
    if let Some(link) = pattern!(r"^\[\[([^\]|#\\]+)[^\]]*\]\]").captures(text) {
        let page = link.get(1)?.as_str().trim();
        let mention = from_code(page.strip_suffix("/SKILL").unwrap_or(page))?;
        return Some(Mention { outer: link.get(0)?.as_str(), ..mention });
    }

    if let Some(token) = pattern!(r"^\[skill:\s?([\w./:-]+)\]").captures(text) {
        let (outer, name) = (token.get(0)?.as_str(), token.get(1)?.as_str());
        let (namespace, name) =
            name.rsplit_once(':').map_or((None, name), |(space, name)| (Some(space), name));
        return Some(Mention {
            text: name,
            outer,
            form: Form::Token,
            namespace,
            is_plain: false,
            is_foreign: false,
        });
    }

    let link = pattern!(r#"^\[[^\]]*\]\(\s*(?:<([^>#]+)[^>]*>|([^\s)#]+)[^\s)]*)(?:\s+"[^"]*")?\s*\)"#)
        .captures(text)?;
    let destination = link.get(1).or(link.get(2))?.as_str();
    let mention = from_path(destination)?;
    Some(Mention { outer: link.get(0)?.as_str(), ..mention })
}

/// What stands between backticks, or a bare word.
fn from_code(code: &str) -> Option<Mention<'_>> {
    if code.starts_with("[skill:") {
        return from_brackets(code);
    }

    if code.get(1..).is_some_and(|rest| rest.contains(['/', '\\'])) && !code.contains(' ') {
        // `@path` imports the file in Claude Code.
        return from_path(code.split('#').next()?.trim_start_matches('@'))
            .map(|mention| Mention { outer: code, ..mention });
    }

    let (word, arguments) = code.split_once(' ').unwrap_or((code, ""));
    let name = word.trim_start_matches(['/', '$']);

    // `pantry status` is a shell command; `/deploy staging` and `steep --fast` call a skill.
    if name == word
        && !arguments.is_empty()
        && !(arguments.starts_with("--") || arguments.starts_with(['<', '[']))
    {
        return None;
    }

    let (namespace, name) = name.rsplit_once(':').map_or((None, name), |(space, name)| (Some(space), name));
    let mention =
        Mention { text: name, outer: code, form: Form::Name, namespace, is_plain: false, is_foreign: false };
    is_name(name).then_some(mention)
}

fn from_path(written: &str) -> Option<Mention<'_>> {
    let file = written.rsplit(['/', '\\']).next()?;
    let form = if file.eq_ignore_ascii_case("SKILL.md") && file.len() < written.len() {
        Form::SkillFile
    } else if file.ends_with(".md")
        && path::file_name(path::parent(written)) == "skills"
        && is_name(Form::FlatFile.name_in(file))
    {
        Form::FlatFile
    } else if path::extension(file).is_none() && !written.starts_with('/') {
        Form::Folder
    } else {
        return None;
    };

    // `%20` is a space, and `$HOME` an install path; other signs mark a pattern.
    let fixed = written.trim_start_matches('$').replace("%20", " ");
    let is_real = !written.contains("://") && !path::is_placeholder(&fixed);
    is_real.then_some(Mention {
        text: written,
        outer: written,
        form,
        namespace: None,
        is_plain: false,
        is_foreign: false,
    })
}

pub fn is_name(word: &str) -> bool {
    let is_file = || {
        let known = ["md", "json", "yaml", "yml", "toml", "py", "sh", "js", "ts", "mjs", "txt", "mdc"];
        path::extension(word).is_some_and(|extension| known.contains(&extension))
    };
    word.starts_with(char::is_alphanumeric)
        && word.chars().all(|c| is_in_word(c) && !c.is_uppercase() || matches!(c, '-' | '_' | '.'))
        && word.len() <= 128
        && !word.chars().all(|c| c.is_ascii_digit() || c == '.')
        && !is_file()
}

/// The span from the first of `mentions` to the last.
pub fn extent(mentions: &[Mention], text: &str) -> Option<Span> {
    Some(Span::new(
        Span::of(mentions.first()?.outer, text).start(),
        Span::of(mentions.last()?.outer, text).end(),
    ))
}
