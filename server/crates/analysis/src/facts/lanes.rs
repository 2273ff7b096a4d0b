//! What a skill owns: `blocks` in its frontmatter, and the rows of lane matrices.

use syntax::text::Captures;

use super::resolver::targets::{self, Form};
use crate::cues;
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::Markdown;
use syntax::parse::table::{self, Table};
use syntax::parse::yaml::Value;
use syntax::text::phrase::normalize;
use syntax::text::places::in_any_case;
use syntax::text::stems::stem_digest;
use syntax::text::{Span, abbreviations, pattern};

#[derive(Clone, Debug)]
pub struct Lane {
    pub text: Box<str>,
    pub normal: Box<str>,
    pub span: Span,
}

#[derive(Debug)]
pub struct MatrixRow {
    /// `None` is "this skill".
    pub skill: Option<Box<str>>,
    pub skill_span: Span,
    /// False where the cell may be prose, or says that the skill is planned or lives elsewhere.
    pub must_exist: bool,
    pub lane: Lane,
}

impl Lane {
    fn new(text: &str, span: Span) -> Option<Lane> {
        let normal = normalize(text);
        let is_blank = ["", "n a", "none", "tbd", "todo"].contains(&normal.as_str());
        (!is_blank).then(|| Lane { text: text.into(), normal: normal.into(), span })
    }

    /// Two lanes that share one of these differ only in number, abbreviation, word order or spelling.
    pub fn likenesses(&self) -> [String; 2] {
        let long = abbreviations::written_out(&self.normal);
        let american = pattern!(r"(\w{3})our|(\w{3})is(e|ation|ing)").rewrite(&long, |found: &Captures| {
            found.get(1).map_or_else(
                || format!("{}iz{}", &found[2], &found[3]),
                |stem| format!("{}or", stem.as_str()),
            )
        });

        let mut stems: Vec<u32> = american.split(' ').map(stem_digest).collect();
        // `staging-to-prod` is not `prod-to-staging`.
        if !pattern!(r"\b(?:to|from|into|before|after|over)\b").is_match(&long) {
            stems.sort_unstable();
        }

        [format!("{stems:?}"), american.replace(' ', "").trim_end_matches('s').into()]
    }
}

pub fn declared(text: &str, frontmatter: &Frontmatter) -> Vec<Lane> {
    let mut lanes = Vec::new();
    for node in ["blocks", "lanes"].into_iter().filter_map(|key| frontmatter.get(key)) {
        match (&node.value, node.text()) {
            (Value::List(_), _) => {
                lanes.extend(node.strings().filter_map(|(lane, span)| Lane::new(lane, span)))
            }
            (_, Some(value)) if node.boolean().is_none() => {
                let parts = value.split(',').map(str::trim);
                lanes.extend(parts.filter_map(|lane| Lane::new(lane, node.locate(lane, text))));
            }
            _ => {}
        }
    }

    lanes
}

pub fn matrix_rows(text: &str, start: usize, body: &Markdown) -> Vec<MatrixRow> {
    // Reading the tables costs far more than seeing that no cell is headed so. A `>` may end a quote's mark or a
    // comment.
    let opens_a_cell = |at: usize| {
        let before = text[..at].trim_end_matches(|c: char| !c.is_alphanumeric());
        before.is_empty() || text[before.len()..at].contains(['|', '\n', '\r', '>'])
    };
    if !in_any_case(text, b"lane").any(opens_a_cell) {
        return Vec::new();
    }

    let prose = body.prose(text, start);
    let tables = table::tables(&prose);
    let matrices = tables.iter().filter_map(|table| Some((table, matrix_columns(table)?)));
    let cells = matrices.flat_map(|(table, (skill, lane))| {
        table
            .rows
            .iter()
            .filter_map(move |row| Some((row.line, *row.cells.get(skill)?, *row.cells.get(lane)?)))
    });
    cells.flat_map(|(line, skill, lanes)| rows_of(&prose, line, skill, lanes)).collect()
}

/// The positions of the skill column and the lane column.
pub fn matrix_columns(table: &Table) -> Option<(usize, usize)> {
    let headers: Vec<String> = table.header.cells.iter().map(|cell| normalize(cell)).collect();
    let lane = headers.iter().position(|header| header == "lane" || header == "lanes")?;

    // Full-width letters do not count here, since the first look of `matrix_rows` cannot see them.
    in_any_case(table.header.cells[lane], b"lane").next()?;

    let is_skill =
        |header: &String| header.split(' ').any(|word| matches!(word, "skill" | "skills" | "gate"));
    Some((headers.iter().position(is_skill)?, lane))
}

fn rows_of(prose: &str, line: &str, cell: &str, lanes: &str) -> Vec<MatrixRow> {
    let is_self = cues::routes::THIS_SKILL.is_match(cell);
    let (skill, skill_span, must_exist) = match targets::leading(cell).targets.first() {
        _ if is_self => (None, Span::of(cell, prose), false),
        Some(target) => {
            let is_sure = !target.is_foreign
                && !target.is_filler()
                && target.namespace.is_none()
                && target.form != Form::Folder
                && !cues::absence::IN_NOTE.is_match(line);
            (Some(Box::from(target.name())), Span::of(target.name(), prose), is_sure)
        }
        None => return Vec::new(),
    };

    let is_code_list = pattern!(r"^(?:`[^`]+`[\s,+/]*)+$").is_match(lanes);
    let parts = if is_code_list { lanes.split('`').skip(1).step_by(2).collect() } else { vec![lanes] };
    let parts = parts.into_iter().map(|lane| lane.trim_matches(['*', '`', '_']));
    let lanes = parts.filter_map(|lane| Lane::new(lane, Span::of(lane, prose)));
    lanes.map(|lane| MatrixRow { skill: skill.clone(), skill_span, must_exist, lane }).collect()
}
