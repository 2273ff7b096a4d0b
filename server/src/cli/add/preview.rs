//! What `add` shows before it writes.

use analysis::capabilities::{self, Capability, Kind};
use analysis::facts::writing::hidden;
use lifecycle::bundle::gains::Gain;
use lifecycle::bundle::install::Plan;
use lifecycle::bundle::source::Offer;
use syntax::text::decode::decode;
use system::save::Swap;

/// The files have just been listed, so a long list of scripts would say little.
const MAX_SCRIPTS: usize = 8;

pub fn offers(offers: &[Offer]) -> String {
    let width = offers.iter().map(|offer| offer.name.chars().count()).max().unwrap_or(0);
    let line = |Offer { name, folder, plugin }: &Offer| {
        let folder = if folder.is_empty() { "." } else { folder.as_str() };
        let plugin = plugin.as_ref().map_or(String::new(), |plugin| format!("  (plugin {plugin})"));
        format!("{name:width$}  {folder}{plugin}\n")
    };
    offers.iter().map(line).collect()
}

pub fn changes(plan: &Plan) -> String {
    let mut page = String::new();
    for file in &plan.files {
        page += &format!("create {}{}\n", file.path, if file.is_executable { " (executable)" } else { "" });
    }

    page.extend(plan.swaps.iter().map(swap));
    page.extend(
        plan.kept.iter().map(|file| format!("keep   {file} (you changed it, and the source did not)\n")),
    );

    for (file, (before, after)) in &plan.edited {
        page += &format!("edit   {file}\n");
        let lines = similar::TextDiff::from_lines(&**before, after.as_str());
        for added in lines.iter_all_changes().filter(|line| line.tag() == similar::ChangeTag::Insert) {
            page += &format!("     + {}\n", added.value().trim_end());
        }
    }

    if let Some(lock) = &plan.lock {
        page += &format!("{} {}\n", if lock.before.is_some() { "edit  " } else { "create" }, lock.path);
    }
    if page.is_empty() { page } else { page + "\n" }
}

fn swap(Swap { path, before, after }: &Swap) -> String {
    let (Some(before), Some(after)) = (before, after) else { return format!("delete {path}\n") };
    let mut page = format!("update {path}{}\n", if after.is_executable { " (executable)" } else { "" });

    let text = |bytes: &[u8]| decode(bytes).map(|(text, _)| text.replace("\r\n", "\n"));
    if let (Some(before), Some(after)) = (text(before), text(&after.bytes)) {
        let diff =
            similar::TextDiff::from_lines(&before, &after).unified_diff().context_radius(2).to_string();
        page.extend(hidden::marked(&diff).lines().map(|line| format!("     {line}\n")));
    }
    page
}

pub fn gains(gains: &[Gain]) -> String {
    let block = |gain: &Gain| {
        let title = if gain.is_update { "New capabilities" } else { "Capabilities" };
        let rows: String =
            capabilities::by_kind(&gain.capabilities).map(|(kind, all)| rows(kind, all)).collect();
        format!("{title} of {}:\n{rows}\n", gain.name)
    };
    gains.iter().map(block).collect()
}

/// What runs by itself is shown whole, one to a line.
fn rows(kind: Kind, all: &[Capability]) -> String {
    let row = |heading: &str, text: &str| format!("  {heading:16}  {text}\n");
    let texts = Vec::from_iter(all.iter().map(|capability| capability.text.as_str()));

    match kind {
        Kind::Script if texts.len() > MAX_SCRIPTS => {
            let more = texts.len() - MAX_SCRIPTS;
            row(kind.heading(), &format!("{} and {more} more", texts[..MAX_SCRIPTS].join(", ")))
        }
        Kind::Tool | Kind::Script | Kind::Host => row(kind.heading(), &texts.join(", ")),
        Kind::LoadCommand | Kind::Hook | Kind::HiddenText => {
            let headings = std::iter::once(kind.heading()).chain(std::iter::repeat(""));
            headings.zip(texts).map(|(heading, text)| row(heading, text)).collect()
        }
    }
}
