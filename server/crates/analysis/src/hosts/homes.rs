//! The variable that moves each agent's folder, and where that folder is without it.

#[derive(Clone, Copy)]
pub struct Home {
    pub variable: &'static str,
    /// From the user's home folder.
    pub usual: &'static str,
}

pub const CLAUDE_CODE: Home = Home { variable: "CLAUDE_CONFIG_DIR", usual: ".claude" };
pub const CODEX: Home = Home { variable: "CODEX_HOME", usual: ".codex" };
/// This is the folder that holds `.gemini`.
pub const GEMINI: Home = Home { variable: "GEMINI_CLI_HOME", usual: "" };
pub const HERMES: Home = Home { variable: "HERMES_HOME", usual: ".hermes" };
pub const OPENCLAW: Home = Home { variable: "OPENCLAW_STATE_DIR", usual: ".openclaw" };

// OpenCode and Crush each have a folder in these.
pub const CONFIG: Home = Home { variable: "XDG_CONFIG_HOME", usual: ".config" };
pub const DATA: Home = Home { variable: "XDG_DATA_HOME", usual: ".local/share" };
pub const STATE: Home = Home { variable: "XDG_STATE_HOME", usual: ".local/state" };
pub const CACHE: Home = Home { variable: "XDG_CACHE_HOME", usual: ".cache" };
