//! Tests of the whole analysis on small trees. Each rule's own example is run by `rules::reference`.

mod baselines;
mod conflicts;
mod discovery;
mod entities;
mod evident_hosts;
mod faults;
mod files;
mod listing;
mod manifests;
mod obstacles;
mod other_systems;
mod project_tasks;
mod references;
mod session;
mod unwanted;
mod verdicts;
mod why;
mod writing;

mod frontmatter;
mod hosts;

mod incremental;

mod repetition;
mod requests;
mod resolvers;
mod retyping;
mod routing;

mod scripts;
mod short_cuts;
