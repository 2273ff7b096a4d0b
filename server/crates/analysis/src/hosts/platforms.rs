//! The names by which a skill keeps itself to some operating systems.

/// As Node and Python call them, which is also how OpenClaw does, and then as Hermes does.
pub const SYSTEMS: [(&str, &str); 3] = [("darwin", "macos"), ("linux", "linux"), ("win32", "windows")];

/// Hermes also takes any start of the system's own name.
pub fn hermes_matches(written: &str, system: &str) -> bool {
    let written = written.trim().to_lowercase();
    SYSTEMS.contains(&(system, &written)) || system.starts_with(&written)
}

/// The entry of [`SYSTEMS`] that somebody meant by a name of their own.
pub fn meant(written: &str) -> Option<(&'static str, &'static str)> {
    let at = match written.to_lowercase().replace([' ', '-', '_'], "").as_str() {
        "darwin" | "mac" | "macos" | "macosx" | "osx" => 0,
        "linux" | "debian" | "ubuntu" | "unix" | "wsl" => 1,
        "win" | "win32" | "win64" | "windows" => 2,
        _ => return None,
    };
    Some(SYSTEMS[at])
}
