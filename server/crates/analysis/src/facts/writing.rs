//! What the rules need to know of a file's own text. Most files have none of it, and it is found without patterns.

pub mod hidden;
pub mod length;
pub mod markup;
pub mod steps;

use super::Kind;
use super::scripts::{self, Use};
use syntax::parse::frontmatter::Frontmatter;
use syntax::parse::markdown::{FenceFault, Markdown};
use syntax::text::{Span, finder};

#[derive(Debug, Default)]
pub struct Writing {
    pub strays: Vec<markup::Stray>,
    pub hidden: Vec<Span>,
    pub fences: Vec<FenceFault>,
    pub missteps: Vec<steps::Misstep>,
    pub excess: Option<length::Excess>,
    /// A page's. Those of a `SKILL.md` are with its skill.
    pub script_uses: Vec<Use>,
}

impl Writing {
    pub fn of_markdown(kind: Kind, text: &str, head: &Frontmatter, body: &Markdown) -> Option<Box<Writing>> {
        let writing = Writing {
            strays: markup::find(text, head, body),
            hidden: hidden::find(text, false),
            fences: body.fence_faults.clone(),
            missteps: steps::find(text, body),
            excess: if kind == Kind::Skill { length::excess(text, head.body_start, body) } else { None },
            script_uses: if may_run_scripts(kind, text) {
                scripts::uses(text, head, body)
            } else if kind == Kind::Page {
                super::script_calls::find(text, body)
            } else {
                Vec::new()
            },
        };
        writing.boxed()
    }

    pub fn of_script(text: &str) -> Option<Box<Writing>> {
        Writing { hidden: hidden::find(text, true), ..Writing::default() }.boxed()
    }

    fn boxed(self) -> Option<Box<Writing>> {
        let is_empty = self.strays.is_empty()
            && self.hidden.is_empty()
            && self.fences.is_empty()
            && self.missteps.is_empty()
            && self.excess.is_none()
            && self.script_uses.is_empty();
        (!is_empty).then(|| Box::new(self))
    }
}

/// Whether a page is worth reading for its calls.
fn may_run_scripts(kind: Kind, text: &str) -> bool {
    kind == Kind::Page && finder!("scripts/").find(text.as_bytes()).is_some()
}
