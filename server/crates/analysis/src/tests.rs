//! Tests of the whole analysis on small trees. Each rule's own example is run by `rules::reference`.

mod conflicts;
mod discovery;
mod faults;
mod files;
mod references;
mod unwanted;

mod frontmatter;
mod hosts;

mod incremental;

mod repetition;
mod resolvers;
mod routing;

mod scripts;
