//! The names that Claude Code has taken for itself.

/// Built-in commands. A project's or personal skill of the same name takes the command's place.
#[rustfmt::skip]
pub const COMMANDS: &[&str] = &[
    "add-dir", "agents", "clear", "compact", "config", "context", "cost", "doctor", "exit", "export", "help",
    "hooks", "init", "login", "logout", "mcp", "memory", "model", "permissions", "plugin", "rename", "resume",
    "rewind", "skills", "status", "theme", "usage",
];

/// Built-in subagents. A project's or personal subagent of the same name takes its place.
pub const SUBAGENTS: &[&str] =
    &["Explore", "Plan", "claude", "claude-code-guide", "fork", "general-purpose", "statusline-setup"];

/// What `allowed-tools` may name, with the former names that it passes over harmlessly.
#[rustfmt::skip]
pub const TOOLS: &[&str] = &[
    "Agent", "AskUserQuestion", "Bash", "BashOutput", "CronCreate", "CronDelete", "CronList", "Edit",
    "EnterPlanMode", "EnterWorktree", "ExitPlanMode", "ExitWorktree", "Glob", "Grep", "KillBash", "KillShell",
    "LS", "LSP", "ListMcpResources", "ListMcpResourcesTool", "Monitor", "MultiEdit", "NotebookEdit",
    "NotebookRead", "PowerShell", "REPL", "Read", "ReadMcpResource", "ReadMcpResourceTool", "RemoteTrigger",
    "ScheduleWakeup", "SendMessage", "Skill", "SlashCommand", "Task", "TaskCreate", "TaskGet", "TaskList",
    "TaskOutput", "TaskStop", "TaskUpdate", "TeamCreate", "TeamDelete", "TodoRead", "TodoWrite", "ToolSearch",
    "WebFetch", "WebSearch", "Workflow", "Write",
];
