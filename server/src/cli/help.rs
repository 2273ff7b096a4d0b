//! The first page of help, with the commands grouped by the user's task. clap can only list them in one block.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 6] = [
    ("Every day", &["check", "why", "list", "rename", "remove", "rule"]),
    ("Set up", &["init", "lsp", "hook", "completions", "schema"]),
    ("Routing", &["route", "rivals", "report"]),
    ("Build and test a skill", &["new", "test", "audit", "eval", "review", "reflect", "optimize"]),
    ("Share", &["pack", "add"]),
    ("Repair", &["recover"]),
];

pub fn grouped(command: Command) -> Command {
    let (heading, literal) = (*command.get_styles().get_header(), *command.get_styles().get_literal());
    let mut page = String::from("{about}\n\n{usage-heading} {usage}\n");

    for (task, names) in GROUPS {
        _ = writeln!(page, "\n{heading}{task}:{heading:#}");
        for found in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (found.get_name(), found.get_about().unwrap_or_default());
            _ = writeln!(page, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }

    command.help_template(format!("{page}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_command_is_listed_once_under_a_task() {
        let command = crate::cli::Arguments::command();
        let page = grouped(command.clone()).render_help().to_string();

        for name in command.get_subcommands().map(Command::get_name) {
            assert_eq!(page.matches(&format!("\n  {name} ")).count(), 1, "{name}: {page}");
        }
        assert!(page.contains("Every day:\n  check "), "{page}");
    }
}
