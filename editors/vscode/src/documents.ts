// The files that the server hears of. They go by pattern, as VS Code gives SKILL.md a language of its own.

const PATTERNS = [
  // All Markdown, as skillsight.toml can name any file as a resolver. The server ignores the rest.
  "**/*.md",
  "**/resolver.{yaml,yml}",
  "**/skill-rules.json",
  "**/routing-eval.jsonl",
  "**/evals/*.{yaml,yml}",
  "**/evals/evals.json",
  "**/skillopt_runs/*/tasks/*.jsonl",
  "**/skillopt-benchmark.jsonl",
  "**/_brain-filing-rules.json",
  "**/skillsight.toml",
  "**/.*-plugin/{plugin,marketplace}.json",
  "**/{openclaw.plugin,gemini-extension,hooks}.json",
  "**/.{claude,gemini,codex}/settings.json",
  "**/{agents,commands}/**/*.toml",
  "**/agents/openai.yaml",
];

export const documentSelector = PATTERNS.map((pattern) => ({ scheme: "file", pattern }));
