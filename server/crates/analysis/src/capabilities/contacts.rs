//! The hosts that scripts and commands contact. An address that is only cited, printed or made up is left out.

use syntax::parse::markdown;
use syntax::text::commands::logical_lines;
use syntax::text::{Pattern, compile, pattern};

static URL: Pattern = compile!(r#"(?i-u)\b(?:https?|wss?|ftp|ssh)://(?:[\w.:%${}-]+@)?([\w.${}<>%*-]+)"#);
/// A program that contacts the address that it is given.
static CLIENT: Pattern = compile!(
    r#"(?i-u)(?:^|[ \t|;&("'`\[])(?:curl|wget|xh|nc|ssh|scp|rsync|iwr|irm|Invoke-(?:WebRequest|RestMethod)|git +(?:clone|fetch|pull|push)|(?:pip3?|npm|pipx|cargo) +install)(?:\.exe)?[ \t"']"#
);

/// Every host in a command that runs by itself.
pub fn in_command(command: &str) -> Vec<String> {
    let lines = logical_lines(command).filter(|line| !is_printed(line) || CLIENT.is_match(line));
    lines.flat_map(|line| hosts(line, |_| true).into_iter().chain(bare_hosts(line))).collect()
}

/// The hosts that a body's code tells the agent to fetch from or send to.
pub fn in_instructions(body: &str) -> Vec<String> {
    if !CLIENT.is_match(body) {
        return Vec::new();
    }

    let scanned = markdown::scan(body, 0);
    let code = scanned.code_blocks.iter().map(|block| block.span).chain(scanned.code_spans.iter().copied());
    code.flat_map(|span| logical_lines(span.slice(body)))
        .filter(|it| !is_comment(it))
        .flat_map(given)
        .collect()
}

/// Whether a script has any means to reach a host.
pub fn can_connect(script: &str) -> bool {
    let library = pattern!(
        r#"(?-u)\b(?:requests\.|urllib\.request|urllib[23]|urlopen|httpx|aiohttp|http\.client|[wW]eb[sS]ocket|fetch\(|axios|https?\.(?:get|request|Get|Post|NewRequest)|Net::HTTP|reqwest|HttpClient|URLSession|base_url|baseURL|\.goto\(|feedparser|(?:import|from) requests)"#
    );
    library.is_match(script) || CLIENT.is_match(script)
}

/// The addresses that are given to a client, or that a string starts with.
pub fn in_script(script: &str) -> Vec<String> {
    let is_a_value = |before: &str| {
        let cites = pattern!(
            r#"(?i-u)(?:xmlns|namespace|\bns\b|schema|referer|user(?u:.)agent|homepage|website|docs?(?:_url|umentation)?\b|help|licen[sc]e|sign_?up|href|\bsrc|placeholder|example|startswith|includes|replace)[\w"' ]*[:=(] *\w?["'`]$"#
        );
        pattern!(r#"(?:(?:^|[\s=(\[{,:])[fr]?["'`]|^\s*(?:export |local |readonly )?\w+=|:-)$"#)
            .is_match(before)
            && !cites.is_match(before)
    };

    let mut is_in_a_docstring = false;
    let mut found = Vec::new();
    for line in logical_lines(script) {
        let is_documentation = is_in_a_docstring || line.trim_start().starts_with("\"\"\"");
        is_in_a_docstring ^= line.matches("\"\"\"").count() % 2 == 1;
        if is_documentation || is_comment(line) || is_printed(line) {
            continue;
        }

        found.extend(given(line));
        found.extend(hosts(line, is_a_value));
    }
    found
}

/// The hosts that a line gives to a client. One in a header or in the data is only sent along.
fn given(line: &str) -> Vec<String> {
    let Some(client) = CLIENT.find(line) else { return Vec::new() };
    let is_an_argument = |before: &str| pattern!(r#"(?:^|[^:\s]\s+|--url=|git\+)["']?$"#).is_match(before);

    let mut found = hosts(&line[client.end()..], is_an_argument);
    found.extend(bare_hosts(line));
    found
}

/// As in `curl tides.org/today` and `git clone git@tides.org:a/b`.
fn bare_hosts(line: &str) -> Vec<String> {
    let bare = pattern!(
        r#"(?-u)\b(?:(?:curl|wget|nc)(?: +-[sSfLkq]+)* +["']?|(?:ssh|git clone) +\w+@)([a-z0-9-]+(?:\.[a-z0-9-]+)+)(?:[/:"' ]|$)"#
    );
    bare.captures_iter(line).map(|found| found[1].to_owned()).filter(|host| is_real(host)).collect()
}

/// `counts` is shown what stands just before each address.
fn hosts(line: &str, counts: impl Fn(&str) -> bool) -> Vec<String> {
    if !line.contains("://") {
        return Vec::new();
    }

    let host = |found: syntax::text::Captures| {
        let start = found.get(0)?.start();
        let before = &line[line.floor_char_boundary(start.saturating_sub(80))..start];

        // A variable may follow the host, or close round it.
        let host = found[1].split(['$', '{']).next()?.trim_end_matches('}').to_ascii_lowercase();
        let is_an_oauth_scope = line[found.get(0)?.end()..].starts_with("/.default");
        (is_real(&host) && !is_an_oauth_scope && counts(before)).then_some(host)
    };
    URL.captures_iter(line).filter_map(host).collect()
}

/// Not this machine, a stand-in, or the name of an XML namespace.
fn is_real(host: &str) -> bool {
    let is_whole = pattern!(r"^(?:(?:[a-z0-9-]+\.)+[a-z][a-z0-9-]+|\d+(?:\.\d+){3})$").is_match(host);
    let is_unreal = pattern!(
        r"(?x) ^(?:127|0)\. | \.(?:localhost|local|test|invalid|example)$
        | (?:^|[.-])(?:example|your[a-z-]*|my-?(?:account|app|site|api|domain|company|server|org)|acme|foo|xxx+|placeholder)[.-]
        | (?:^|\.)(?:domain|company|site|target|host|server|test|url|directory|competitor)\.com$
        | ^(?:schemas?|ns|xmlns|purl)\. | (?:^|\.)(?:w3|json-schema|openxmlformats|sitemaps)\.org$"
    );
    is_whole && !is_unreal.is_match(host)
}

fn is_comment(line: &str) -> bool {
    ["#", "//", "/*", "* "].iter().any(|mark| line.trim_start().starts_with(mark))
}

fn is_printed(line: &str) -> bool {
    let prints = pattern!(
        r"(?-u)^[ \t]*(?:echo|printf?|console\.\w+|log\w*(?:\.\w+)?|warn|info|error|die|raise|throw|Write-Host)\b"
    );
    prints.is_match(line)
        && !pattern!(r"\$\(|\| *(?:curl|nc)\b|(?:\.get|\.post|fetch|urlopen)\(").is_match(line)
}
