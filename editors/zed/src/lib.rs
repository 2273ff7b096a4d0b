//! Tells Zed how to start skillsight's language server.

use zed_extension_api::settings::LspSettings;
use zed_extension_api::{Command, Extension, LanguageServerId, Result, Worktree, register_extension};

const NOT_FOUND: &str =
    "skillsight is not on PATH. Install it, or set `lsp.skillsight.binary.path` in Zed's settings.";

struct Skillsight;

impl Extension for Skillsight {
    fn new() -> Skillsight {
        Skillsight
    }

    fn language_server_command(&mut self, id: &LanguageServerId, worktree: &Worktree) -> Result<Command> {
        let binary = LspSettings::for_worktree(id.as_ref(), worktree)?.binary;
        let (path, arguments) = binary.map_or((None, None), |binary| (binary.path, binary.arguments));

        Ok(Command {
            command: path.or_else(|| worktree.which("skillsight")).ok_or(NOT_FOUND)?,
            args: arguments.unwrap_or_else(|| vec!["lsp".into()]),
            env: worktree.shell_env(),
        })
    }
}

register_extension!(Skillsight);
