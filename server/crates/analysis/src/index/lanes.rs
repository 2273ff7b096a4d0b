//! Who owns which lane, joining frontmatter with the lane matrices of other skills.

use super::FileId;
use super::groups::Lanes;
use super::key::Topic;
use crate::facts::lanes::{Lane, MatrixRow};
use syntax::text::WorkspacePath;

const MAX_NEAR: usize = 10;

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub owner: FileId,
    /// The file that says so.
    pub file: FileId,
    pub lane: &'a Lane,
}

impl<'a> Lanes<'a> {
    /// A skill's claims: those in its frontmatter first, then its own matrix, then other skills' matrices.
    pub fn of(&self, id: FileId) -> Vec<Claim<'a>> {
        let Some(document) = self.document(id) else { return Vec::new() };
        let naming =
            document.names().flat_map(|name| self.subjects(Topic::Matrix, (document.catalog(), name)));
        let files = std::iter::once(id).chain(naming.filter(|&file| file != id));
        files.flat_map(|file| self.claims_in(file)).filter(|claim| claim.owner == id).collect()
    }

    pub fn claims_on(&self, catalog: &WorkspacePath, lane: &'a str) -> impl Iterator<Item = Claim<'a>> {
        let files = self.postings_as_needed(Topic::Lane, (catalog, lane)).map(|posting| posting.subject);
        files.flat_map(|file| self.claims_in(file)).filter(move |claim| *claim.lane.normal == *lane)
    }

    /// The claims on lanes that are nearly this one. Only the first files are read, so a crowd stays cheap.
    pub fn claims_near(&self, catalog: &WorkspacePath, lane: &Lane) -> Vec<Claim<'a>> {
        let mut near = Vec::new();
        for likeness in lane.likenesses() {
            let postings = self.postings_as_needed(Topic::LaneLikeness, (catalog, &likeness));
            let claims = postings.take(MAX_NEAR).flat_map(|posting| self.claims_in(posting.subject));
            near.extend(claims.filter(|claim| {
                claim.lane.normal != lane.normal && claim.lane.likenesses().contains(&likeness)
            }));
        }
        near
    }

    pub fn owner_of(&self, file: FileId, row: &MatrixRow) -> Option<FileId> {
        row.skill.as_deref().map_or(Some(file), |name| self.named_in(self.catalog_of(file), name).next())
    }

    /// Whether two skills could ever be in each other's way.
    pub fn can_conflict(&self, a: FileId, b: FileId) -> bool {
        let (Some((first, one)), Some((second, other))) = (self.skill(a), self.skill(b)) else {
            return false;
        };
        first.real_path() != second.real_path()
            && one.shares_an_agent_with(other)
            && [a, b].iter().all(|&id| !self.is_set_aside(id))
    }

    fn claims_in(&self, file: FileId) -> impl Iterator<Item = Claim<'a>> {
        self.skill(file).into_iter().flat_map(move |(_, skill)| {
            let declared = skill.lanes.iter().map(move |lane| Claim { owner: file, file, lane });
            let rows = skill.matrix.iter();
            declared.chain(rows.filter_map(move |row| {
                Some(Claim { owner: self.owner_of(file, row)?, file, lane: &row.lane })
            }))
        })
    }
}
