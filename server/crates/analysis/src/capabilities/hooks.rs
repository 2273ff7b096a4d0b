//! What hooks and servers run.

use super::{Found, Kind, contacts};
use syntax::parse::yaml::Node;
use syntax::text::{WorkspacePath, pattern};

/// `events` maps each event to its hooks. Their scripts are looked for from `home`.
pub fn add(found: &mut Found, events: &Node, file: &WorkspacePath, home: &WorkspacePath) {
    for (event, groups) in events.items().iter().flat_map(Node::entries) {
        for group in groups.items() {
            let event = event.text().unwrap_or("");
            let label = match group.get("matcher").and_then(Node::text).filter(|it| !matches!(*it, "" | "*"))
            {
                Some(matcher) => format!("{event} ({matcher}): "),
                None => format!("{event}: "),
            };

            for hook in group.get("hooks").unwrap_or(group).items() {
                if let Some(command) = command_of(hook) {
                    found.add_command(Kind::Hook, &label, &command, file);
                    add_scripts(found, &command, home);
                } else if let Some(prompt) = hook.get("prompt").and_then(Node::text) {
                    found.add(Kind::Hook, &format!("{label}asks a model: {prompt}"), file);
                } else if let Some(tool) = hook.get("tool").and_then(Node::text) {
                    found.add(Kind::Hook, &format!("{label}calls the MCP tool {tool}"), file);
                }
            }
        }
    }
}

/// `servers` maps each name to a program that the host starts, or to an address that it connects to.
pub fn add_servers(
    found: &mut Found,
    what: &str,
    servers: &Node,
    file: &WorkspacePath,
    home: &WorkspacePath,
) {
    for (name, server) in servers.items().iter().flat_map(Node::entries) {
        let address = ["url", "httpUrl"].into_iter().find_map(|key| server.get(key)?.text());
        found.add_hosts(contacts::in_command(address.unwrap_or("")), file);

        // A server that is only connected to may still have a command that makes its headers.
        let command = match server.get("command") {
            Some(_) => command_of(server),
            None => server.get("headersHelper").and_then(Node::text).map(str::to_owned),
        };
        let Some(command) = command else { continue };
        let label = format!("{what} {}: ", name.text().unwrap_or(""));
        found.add_command(Kind::LoadCommand, &label, &command, file);
        add_scripts(found, &command, home);
    }
}

fn command_of(entry: &Node) -> Option<String> {
    let keys = ["command", "bash", "powershell", "url"];
    let program = keys.into_iter().find_map(|key| entry.get(key)?.text())?;
    let arguments = entry.get("args").into_iter().flat_map(Node::strings).map(|(argument, _)| argument);
    Some(Vec::from_iter(std::iter::once(program).chain(arguments)).join(" "))
}

/// The scripts that a command names from `home`, with or without a variable for it.
pub fn add_scripts(found: &mut Found, command: &str, home: &WorkspacePath) {
    let words = pattern!(r#"(?-u)(?:\$\{?\w+\}?"?/)?([\w.-]+(?:/[\w.-]+)*)"#).captures_iter(command);
    let paths = words.filter(|word| word[0].contains(['/', '.'])).filter_map(|word| home.join(&word[1]));

    for file in paths {
        if super::prompts::is_program(found.view, &file) {
            found.add_script(&file, home);
        }
    }
}
