//! Every reference on some lines of any file: those in its facts, and those that count only because they
//! resolve. These are found on request, so typing never pays for them.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::{Doubt, Evidence, Followed, Referrer, Target, Verdict};
use crate::facts::references::words::Searched;
use crate::facts::references::{Form, Reference, References, project, sources};
use crate::facts::resolver::{self, Route, targets};
use crate::index::link::{Lookup, Outcome};
use crate::index::{FileId, catalog};
use syntax::parse::frontmatter;
use syntax::text::accents::are_same;
use syntax::text::{Span, WorkspacePathBuf, path};

type Owned = Followed<'static>;

impl Referrer<'_, '_> {
    /// Those that lead somewhere, in order and never overlapping. `regions` are whole lines, sorted.
    pub fn found_in(&self, regions: &[Span]) -> Vec<Owned> {
        let mut all = [self.exact_paths(regions), self.checked(regions), self.words(regions)].concat();

        // An edit to a path must be able to keep its shape.
        all.retain(|it| match &it.verdict {
            Verdict::Found(Target::Path { base, file }) => {
                base.join(&it.reference.text).is_some_and(|written| are_same(&written, file))
            }
            _ => it.skill(self.view).or(it.entity()).is_some(),
        });
        without_overlaps(all)
    }

    /// All that the user may wonder about, in order and never overlapping.
    pub fn explained(&self, regions: &[Span]) -> Vec<Owned> {
        let checked = without_overlaps(self.checked(regions));
        let is_free = |span: Span| {
            let next = checked.partition_point(|it| it.reference.span.end() <= span.start());
            checked.get(next).is_none_or(|it| it.reference.span.start() >= span.end())
        };

        // "and/or" is no path.
        let is_worth_showing = |it: &Owned| {
            matches!(it.verdict, Verdict::Found(_))
                || (it.reference.form == Form::Exact && path::extension(&it.reference.text).is_some())
        };
        let mut others = [self.exact_paths(regions), self.words(regions)].concat();
        others.retain(|it| is_free(it.reference.span) && is_worth_showing(it));
        without_overlaps([checked, others].concat())
    }

    /// What the rules would look at.
    fn checked(&self, regions: &[Span]) -> Vec<Owned> {
        let scanned =
            self.wording().filter(|_| self.indexed.is_none() && self.is_markdown()).map(|wording| {
                let head = frontmatter::parse(wording.text);
                References::in_markdown(wording.text, &head, wording.body, sources::is_subagent(self.file))
            });
        let followed =
            self.stored().or(scanned.as_ref()).map_or(Vec::new(), |references| self.follow(references));

        let mut all = self.routes(regions);
        all.extend(self.values());
        all.extend(self.own_names().into_iter().flatten());
        all.extend(followed.into_iter().map(|it| owned(it.reference.into_owned(), it.verdict)));
        all.retain(|it| covers(regions, it.reference.span));
        all
    }

    /// A skill's own name and title, and the rows of its lane matrix.
    fn values(&self) -> Vec<Owned> {
        let skill = self.indexed.and_then(|(id, document)| Some((id, document.skill()?, self.wording()?)));
        let Some((id, skill, wording)) = skill else { return Vec::new() };

        let title = wording.body.headings.first().map(|heading| heading.title.slice(wording.text));
        let title =
            title.map(|title| title.trim_matches(['/', '`'])).filter(|title| *title == self.view.label(id));
        let own =
            skill.name().map(|_| skill.anchor).into_iter().chain(title.map(|it| Span::of(it, wording.text)));

        let rows = skill.matrix.iter().filter(|row| row.skill.is_some());
        let rows = rows.filter_map(|row| Some((row.skill_span, self.view.lanes().owner_of(id, row)?)));
        let value = |(span, skill): (Span, FileId)| {
            owned(
                Reference::at(span, span.slice(wording.text), Form::Value),
                Verdict::Found(Target::Skill(skill)),
            )
        };
        own.map(|span| (span, id)).chain(rows).map(value).collect()
    }

    /// The `name` and the title of a subagent or a command, where they say what it is called.
    fn own_names(&self) -> Option<Vec<Owned>> {
        let entity = self.view.entities().of(self.indexed?.0)?;
        let (word, wording) = (self.view.entities().word(entity.id), self.wording()?);

        let name = entity.frontmatter.get("name").map(|name| name.inner().slice(wording.text));
        let title = wording.body.headings.first().filter(|_| self.is_markdown());
        let title = title.map(|heading| heading.title.slice(wording.text).trim_matches(['/', '`']));

        let own = name.into_iter().chain(title).filter_map(|written| written.rsplit([':', '/']).next());
        let value = |name| {
            owned(Reference::new(name, wording.text, Form::Value), Verdict::Found(Target::Entity(entity.id)))
        };
        Some(own.filter(|name| *name == word).map(value).collect())
    }

    fn routes(&self, regions: &[Span]) -> Vec<Owned> {
        let Some(links) = self.indexed.and_then(|(id, _)| self.view.routes().links(id)) else {
            return Vec::new();
        };
        let mut all = Vec::new();

        for (position, route) in self.routes_in(regions) {
            for (place, (target, outcome)) in route.targets.iter().zip(&links.outcomes[position]).enumerate()
            {
                let verdict = match outcome {
                    Outcome::Found(skills) => {
                        all.extend(self.name_in_route(target, skills[0]));
                        continue;
                    }
                    _ if links.dead.binary_search(&(position, place)).is_ok() => {
                        Verdict::Missing(Evidence::Form)
                    }
                    _ if route.is_exempt || *outcome == Outcome::Elsewhere => {
                        Verdict::Unknown(Doubt::Installed)
                    }
                    _ => Verdict::Unknown(Doubt::OtherList),
                };
                all.push(owned(Reference::at(target.span, &target.text, Form::Route), verdict));
            }
        }
        all
    }

    /// Of an install path or `shelf--book`, only the skill's own part is its name.
    fn name_in_route(&self, target: &resolver::Target, skill: FileId) -> Option<Owned> {
        let name = match self.view.named(target.name()).any(|named| named == skill) {
            true => target.name(),
            false => target.name().rsplit('/').next()?.rsplit("--").next()?,
        };

        let span = Span::of(name, &target.text).shifted(target.span.start());
        let form = if target.evidence == resolver::Evidence::Doubtful { Form::Word } else { Form::Route };
        (target.form != targets::Form::FlatFile && span.slice(self.text()?) == name)
            .then(|| owned(Reference::at(span, name, form), Verdict::Found(Target::Skill(skill))))
    }

    fn routes_in<'s>(&'s self, regions: &'s [Span]) -> impl Iterator<Item = (usize, &'s Route)> {
        let resolver = self.indexed.and_then(|(_, document)| document.facts.resolver());
        let routes = resolver.into_iter().flat_map(|resolver| resolver.routes.iter().enumerate());
        routes.filter(|(_, route)| covers(regions, route.span))
    }

    fn words(&self, regions: &[Span]) -> Vec<Owned> {
        let Some(searched) = self.searched() else { return Vec::new() };

        // A trigger is what users say, whatever the skill is called.
        let own =
            self.indexed.and_then(|(_, document)| document.skill()).into_iter().flat_map(|it| &it.triggers);
        let triggers = own.chain(self.routes_in(regions).flat_map(|(_, route)| &route.triggers));
        let mut triggers: Vec<Span> =
            triggers.filter(|it| !it.text.contains("dispatcher for")).map(|trigger| trigger.span).collect();
        triggers.sort_unstable();

        let is_name =
            |word: &str| self.view.named(word).chain(self.view.entities().named(word)).next().is_some();
        let names = regions.iter().flat_map(|&region| searched.names(region, is_name));
        let names =
            names.filter(|it| searched.text[..it.span.start()].ends_with('/') || !covers(&triggers, it.span));

        let follow = |name: Reference| match self.look_up(&name) {
            // `other:steep` may still be this skill, under the name that it is installed by.
            Verdict::Unknown(Doubt::OtherPlugin) if name.text.contains('-') || name.form == Form::Call => {
                let form = if name.form == Form::Call { Form::Call } else { Form::Word };
                let name = Reference { form, ..name.qualified(None) };
                let verdict = self.look_up(&name);
                owned(name, verdict)
            }
            verdict => owned(name, verdict),
        };
        names.map(follow).collect()
    }

    fn exact_paths(&self, regions: &[Span]) -> Vec<Owned> {
        let Some(searched) = self.searched() else { return Vec::new() };

        // Only a resolver may write a path from a catalog that it is not in.
        let mut bases = Lookup::new(self.view, self.file.parent()).bases;
        if self.indexed.is_none_or(|(_, document)| document.facts.resolver().is_none()) {
            bases.truncate(self.file.parent().ancestors().count());
        }

        let follow = |reference: Reference| match reference.form {
            Form::Folder => self.installed_folder(reference),
            Form::Project => {
                self.exact_path(reference, project::around(self.file).map(Into::into).as_slice())
            }
            _ if reference.qualifier.is_some() => self.exact_path(reference, &[WorkspacePathBuf::default()]),
            _ => self.exact_path(reference, &bases),
        };
        regions.iter().flat_map(|&region| searched.paths(region)).map(follow).collect()
    }

    fn exact_path(&self, reference: Reference, bases: &[WorkspacePathBuf]) -> Owned {
        let view = self.view;
        let find = |written: &str| {
            let (base, file) = bases
                .iter()
                .filter_map(|base| Some((base, base.join(written)?)))
                .find(|(_, file)| view.exists(file))?;
            Some((base.clone(), view.as_stored(&file).into_owned()))
        };
        if let Some((base, file)) = find(&reference.text) {
            return owned(reference, Verdict::Found(Target::Path { base, file }));
        }

        // Of a path to a file that is yet to be written, the part that leads to a skill. One folder's name alone
        // could be anybody's.
        let (text, start) = (&*reference.text, reference.span.start());
        let ends = reference.plain().match_indices('/').skip(1).take(8);
        let mut folders = ends.map(|(end, _)| &text[..=text.len() - reference.plain().len() + end]);

        let into_a_skill = folders.find_map(|folder| {
            let (base, file) =
                find(folder).filter(|(base, file)| base != file && view.skill_in(file).is_some())?;
            let part = Reference::at(Span::new(start, start + folder.len()), folder, Form::Exact);
            (text.len() == reference.span.range().len())
                .then(|| owned(part, Verdict::Found(Target::Path { base, file })))
        });
        into_a_skill.unwrap_or_else(|| owned(reference, Verdict::Unknown(Doubt::Project)))
    }

    fn installed_folder(&self, reference: Reference) -> Owned {
        let has_file = |skill: FileId, rest: &str| {
            !rest.is_empty() && self.view.exists(&self.view.path(skill).parent().child(rest))
        };
        let skill = self.skill_called(&reference.text).filter(|&skill| {
            are_same(self.view.label(skill), &reference.text)
                && reference.qualifier.as_deref().is_none_or(|rest| has_file(skill, rest))
        });
        owned(
            reference,
            skill.map_or(Verdict::Unknown(Doubt::Installed), |it| Verdict::Found(Target::Skill(it))),
        )
    }

    fn searched(&self) -> Option<Searched<'_>> {
        let is_about_skills = self.indexed.is_some()
            || !catalog::around(self.file.parent()).is_empty()
            || self.file.contains("eval");
        Some(Searched { file: self.file, text: self.text()?, is_about_skills })
    }
}

fn owned(reference: Reference, verdict: Verdict) -> Owned {
    Followed { reference: Cow::Owned(reference), verdict }
}

/// Whether one of some sorted spans touches another.
fn covers(regions: &[Span], span: Span) -> bool {
    let next = regions.partition_point(|region| region.end() < span.start());
    regions.get(next).is_some_and(|region| region.touches(span))
}

/// The longest at each place stays. Of equals, a firm one does, and then the earlier.
fn without_overlaps(mut all: Vec<Owned>) -> Vec<Owned> {
    all.sort_by_key(|it| {
        (it.reference.span.start(), Reverse(it.reference.span.end()), !it.reference.form.is_firm())
    });
    all.dedup_by(|next, kept| next.reference.span.start() < kept.reference.span.end());
    all
}
