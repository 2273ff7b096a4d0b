//! A [`View`] answers questions about files and names. Its other questions are grouped by subject, as in
//! `view.routes().to(skill)`. Each group reads through the same view, and has its methods in a file of its own.

use std::ops::Deref;

use ref_cast::RefCast;

use super::View;

macro_rules! groups {
    ($($(#[$about:meta])* $method:ident: $group:ident,)*) => {$(
        $(#[$about])*
        #[derive(RefCast)]
        #[repr(transparent)]
        pub struct $group<'a>(View<'a>);

        impl<'a> View<'a> {
            $(#[$about])*
            pub fn $method(&self) -> &$group<'a> {
                $group::ref_cast(self)
            }
        }

        impl<'a> Deref for $group<'a> {
            type Target = View<'a>;

            fn deref(&self) -> &View<'a> {
                &self.0
            }
        }
    )*};
}

groups! {
    /// Which hosts a skill is for, and what each makes of it.
    hosts: Hosts,
    /// The agents that share the tree, and their gates.
    agents: Agents,
    /// The subagents and slash commands.
    entities: Entities,
    /// What the resolvers route, and which skills they reach.
    routes: Routes,
    /// Which skills a request fires, and which of them compete.
    triggers: Triggers,
    /// Who claims each lane.
    lanes: Lanes,
    /// Which scripts there are, and what leads to them.
    scripts: Scripts,
    /// Which skills and passages resemble each other.
    likeness: Likeness,
    /// What `reflect` has proposed for a skill.
    reports: Reports,
}
