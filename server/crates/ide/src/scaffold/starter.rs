//! A new skill's script. It can be imported without running, and fails until it is written.

use analysis::facts::scripts::STUB_MARKER as MARKER;
use syntax::parse::script::Language;

/// Plausible names of skills that would hide a module of the standard library from their own script.
const PYTHON_MODULES: &str = "array ast base64 calendar cmd code codecs collections copy csv datetime decimal email enum glob gzip html http inspect io json keyword locale logging mailbox math numbers operator pickle platform profile queue random re sched secrets select shelve signal site socket sqlite3 ssl stat statistics string struct subprocess tarfile test time token tokenize trace types typing unittest uuid venv warnings wave xml zipfile";
const ADVICE: &str = "do here what must come out the same every time.";

pub struct Starter {
    /// Relative to the skill's folder.
    pub path: String,
    pub language: Language,
    pub interpreter: &'static str,
    pub text: String,
}

impl Starter {
    pub const FUNCTION: &str = "run";

    /// Jest cannot load an ES module without being set up for it, hence `is_commonjs`.
    pub(super) fn new(name: &str, language: Language, is_commonjs: bool) -> Starter {
        let body = format!("{{\n  // {MARKER} {ADVICE}\n  throw new Error(\"not written yet\");\n}}");
        let main = "{\n  console.log(run(process.argv.slice(2)));\n}";
        let module = |signature: &str| {
            format!(
                "#!/usr/bin/env node\nimport {{ realpathSync }} from \"node:fs\";\n\
                 import {{ fileURLToPath }} from \"node:url\";\n\nexport function {signature} {body}\n\n\
                 if (process.argv[1] && realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {main}\n"
            )
        };

        let (file, interpreter, text) = match language {
            Language::Python => (
                format!(
                    "{}{}.py",
                    name.replace('-', "_"),
                    if PYTHON_MODULES.split(' ').any(|module| module == name) { "_cli" } else { "" }
                ),
                "python3",
                format!(
                    "#!/usr/bin/env python3\nimport sys\n\n\ndef run(args):\n    # {MARKER} {ADVICE}\n    \
                     raise NotImplementedError(\"not written yet\")\n\n\n\
                     if __name__ == \"__main__\":\n    print(run(sys.argv[1:]))\n"
                ),
            ),
            Language::JavaScript if is_commonjs => (
                format!("{name}.cjs"),
                "node",
                format!(
                    "#!/usr/bin/env node\nfunction run(args) {body}\n\nmodule.exports = {{ run }};\n\n\
                     if (require.main === module) {main}\n"
                ),
            ),
            Language::JavaScript => (format!("{name}.mjs"), "node", module("run(args)")),
            Language::TypeScript => (format!("{name}.ts"), "node", module("run(args: string[]): string")),
            Language::Shell => (
                format!("{name}.sh"),
                "bash",
                format!(
                    "#!/usr/bin/env bash\n\nrun() {{\n  # {MARKER} {ADVICE}\n  echo \"not written yet\" >&2\n  \
                     return 1\n}}\n\nif [[ \"${{BASH_SOURCE[0]}}\" == \"$0\" ]]; then\n  set -euo pipefail\n  \
                     run \"$@\"\nfi\n"
                ),
            ),
        };
        Starter { path: format!("scripts/{file}"), language, interpreter, text }
    }
}
