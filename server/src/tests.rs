//! Tests of the whole analysis on small trees. Each rule's own example is run by `rules::reference`.

mod add_route;
mod conflicts;
mod discovery;
mod files;
mod frontmatter;
mod hosts;
mod incremental;
mod resolvers;
mod scaffold;
