//! The name of each rule. Users write these in settings, comments and baselines, so none ever changes.

use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

macro_rules! rule_ids {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum RuleId {
            $($variant,)*
        }

        impl RuleId {
            pub const ALL: &[RuleId] = &[$(RuleId::$variant,)*];
            pub const NAMES: &[&str] = &[$($name,)*];
        }
    };
}

rule_ids! {
    OrphanSkill = "orphan-skill",
    PartialResolver = "partial-resolver",
    DeadRoute = "dead-route",
    RetiredRoute = "retired-route",
    TriggerOverlap = "trigger-overlap",
    LaneCollision = "lane-collision",
    UnwiredGate = "unwired-gate",
    UnknownSkill = "unknown-skill",
    UnlistedSkill = "unlisted-skill",
    BlockedInvocation = "blocked-invocation",
    FrontmatterMissing = "frontmatter-missing",
    FrontmatterSyntax = "frontmatter-syntax",
    TruncatedValue = "truncated-value",
    MissingField = "missing-field",
    InvalidField = "invalid-field",
    MisspelledField = "misspelled-field",
    InvalidName = "invalid-name",
    NameMismatch = "name-mismatch",
    DuplicateName = "duplicate-name",
    SkillFileName = "skill-file-name",
    FileEncoding = "file-encoding",
    HostCompat = "host-compat",
    InvalidManifest = "invalid-manifest",
    VersionMismatch = "version-mismatch",
    ListingBudget = "listing-budget",
    MissingFile = "missing-file",
    StalePath = "stale-path",
    StaleCommand = "stale-command",
    DeadAnchor = "dead-anchor",
    UnportablePath = "unportable-path",
    FilingUndeclared = "filing-undeclared",
    FilingUnknownDirectory = "filing-unknown-directory",
    FilingHardcodedPath = "filing-hardcoded-path",
    InvalidFilingRules = "invalid-filing-rules",
    RoutingMiss = "routing-miss",
    RoutingAmbiguous = "routing-ambiguous",
    RoutingFalsePositive = "routing-false-positive",
    InvalidRoutingFixture = "invalid-routing-fixture",
    InvalidEval = "invalid-eval",
    InvalidTask = "invalid-task",
    TriggerShadowed = "trigger-shadowed",
    WeakTrigger = "weak-trigger",
    VagueDescription = "vague-description",
    SimilarSkill = "similar-skill",
    SimilarLane = "similar-lane",
    DuplicateBlock = "duplicate-block",
    MirrorDrift = "mirror-drift",
    ScriptNotCallable = "script-not-callable",
    UnreachableScript = "unreachable-script",
    StubLeft = "stub-left",
    ConflictMarker = "conflict-marker",
    StrayMarkup = "stray-markup",
    HiddenText = "hidden-text",
    UnclosedFence = "unclosed-fence",
    StepNumbering = "step-numbering",
    LongSkill = "long-skill",
    FieldReport = "field-report",
    InputLimit = "input-limit",
}

impl RuleId {
    pub fn name(self) -> &'static str {
        RuleId::NAMES[self as usize]
    }

    pub fn named(name: &str) -> Option<RuleId> {
        RuleId::ALL.iter().copied().find(|id| id.name() == name)
    }
}

/// By name, so that a new rule does not reorder the findings of others.
impl Ord for RuleId {
    fn cmp(&self, other: &RuleId) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl PartialOrd for RuleId {
    fn partial_cmp(&self, other: &RuleId) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.name())
    }
}

impl Serialize for RuleId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
