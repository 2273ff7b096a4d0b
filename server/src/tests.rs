//! Tests of the whole analysis on small trees. Each rule's own example is run by `rules::reference`.

mod add_route;
mod audit;
mod conflicts;
mod discovery;
mod faults;
mod files;
mod fixes;
mod frontmatter;
mod hosts;
mod ide;
mod incremental;
mod new_skill;
mod properties;
mod rename;
mod repetition;
mod resolvers;
mod routing;
mod scaffold;
mod scripts;
