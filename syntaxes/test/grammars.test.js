import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

const { resolve } = createRequire(import.meta.url);
const read = (path) => readFileSync(resolve(path), "utf8");
await oniguruma.loadWASM(readFileSync(resolve("vscode-oniguruma/release/onig.wasm")));

const MARKDOWN = "text.html.markdown";
const SKILL = "text.html.markdown.prompt";
const EVAL = "source.json.routing-eval";
const sources = [
  ...["markdown", "yaml"].map((name) => `tm-grammars/grammars/${name}.json`),
  ...["skill.injection", "resolver.injection", "routing-eval"].map((name) => `../${name}.tmLanguage.json`),
].map((path) => JSON.parse(read(path)));
// VS Code's grammar for SKILL.md is Markdown under another name.
sources.push({ scopeName: SKILL, patterns: [{ include: MARKDOWN }] });

const registry = (injections) =>
  new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async (scope) => sources.find((source) => source.scopeName === scope),
    getInjections: (scope) => (scope.startsWith(MARKDOWN) ? injections : []),
  });
const stock = registry([]);
const ours = registry(["markdown.skillsight.skill", "markdown.skillsight.resolver"]);

async function tokens(text, scope = MARKDOWN, from = ours) {
  const grammar = await from.loadGrammar(scope);
  let state = textmate.INITIAL;
  return text.split("\n").flatMap((line) => {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    return result.tokens.map((token) => ({ text: line.slice(token.startIndex, token.endIndex), scopes: token.scopes }));
  });
}

// Themes colour by the innermost scope.
const having = (all, part) => all.filter(({ scopes }) => scopes.at(-1).includes(part)).map(({ text }) => text);
const keys = (all) => having(all, "key.skillsight");
const triggers = (all) => having(all, "trigger.skillsight");
const targets = (all) => having(all, "target.skillsight");

for (const scope of [MARKDOWN, SKILL]) {
  test(`frontmatter in ${scope}`, async () => {
    const all = await tokens(
      `---
name: steep
description: |
  triggers: not these
triggers:
  - brew tea # hot
  - "issue #1"
- it's time
trigers:
  - misspelt
metadata:
  name: nested
mutating: true
---
# Steep
triggers: prose`,
      scope,
    );
    assert.deepEqual(keys(all), ["name", "description", "triggers", "metadata", "mutating"]);
    assert.deepEqual(triggers(all), ["brew tea", '"issue #1"', "it's time"]);
    assert.deepEqual(having(all, "entity.name.tag"), ["trigers", "name"]);
    assert.deepEqual(having(all, "comment"), ["# hot"]);
    assert.deepEqual(having(all, "constant.language"), ["true"]);
    assert.deepEqual(having(all, "entity.name.section"), ["Steep"]);
  });
}

test("a flow list of triggers, after other keys and left open", async () => {
  const all = await tokens('---\ntitle: Tea\ntriggers: [brew tea, "a, b",\n  pour\nlanes: x\n---\n# Tea');
  assert.deepEqual(triggers(all), ["brew tea", '"a, b"', "pour"]);
  assert.deepEqual(keys(all), ["triggers", "lanes"]);
  assert.deepEqual(having(all, "entity.name.section"), ["Tea"]);
});

test("the grammar and the query know the server's keys", async () => {
  const fields = read("../../server/crates/analysis/src/facts/fields.rs");
  const known = [...fields.matchAll(/key\("(.+?)"/g)].map((match) => match[1]);
  assert.deepEqual(keys(await tokens(`---\n${known.map((key) => `${key}: x\n`).join("")}---`)), known);
  const listed = read("../../editors/neovim/queries/yaml/highlights.scm").match(/#any-of\? @keyword([^)]+)/)[1];
  assert.deepEqual(listed.match(/[\w-]+/g), known);
});

const HEADER = "| When | Then |\n|---|---|\n";
for (const [text, phrases, skills] of [
  [`${HEADER}| "a", “b” | \`skills/x/SKILL.md\` + y/SKILL.md |`, ['"a"', "“b”"], ["skills/x/SKILL.md", "y/SKILL.md"]],
  [`${HEADER}| 「茶」 | [skill:x] |\n| "no" | \`route\` |`, ["「茶」"], ["[skill:x]"]],
  ['| Trigger | Skill |\n|---|---|\n| "a" | `x` <!-- "b" --> |\n\n"c" `y`', ['"a"'], ["x"]],
  ['- "a" / "b" → `/kitchen:steep <min>`\n- "c"', ['"a"', '"b"'], ["/kitchen:steep <min>"]],
  ["1. Hot drinks -> `x/SKILL.md`", [], ["x/SKILL.md"]],
  ["- **`x/SKILL.md`** brews", [], ["x/SKILL.md"]],
]) {
  test(`routes: ${JSON.stringify(text)}`, async () => {
    const all = await tokens(text);
    assert.deepEqual([triggers(all), targets(all)], [phrases, skills]);
  });
}

const ROUTES = '| Trigger | Skill |\n|---|---|\n| "a" | `x/SKILL.md` |\n\n- "a" → `x/SKILL.md`\n';
for (const [name, text] of Object.entries({
  "a post's frontmatter": "---\ntitle: Tea\nname: Ann Lee\ndescription: Hot\nauthor: Ann\n---",
  prose: 'Say "a" → `x/SKILL.md`.',
  tables: `${HEADER}| "a" | \`x\` |\n\n| Skill | Level |\n|---|---|\n| \`rust\` | "good" |`,
  lists: '- "a" → `b`\n- See "this" in `x/SKILL.md`',
  fences: `\`\`\`\n${ROUTES}\`\`\`\n\`\`\`md\n${ROUTES}\`\`\`\n\`\`\`yaml\nname: x\ntriggers: [a]\n\`\`\``,
  "indented code": ROUTES.replace(/^/gm, "    "),
  comments: `<!--\n${ROUTES}-->`,
})) {
  test(`unchanged: ${name}`, async () => assert.deepEqual(await tokens(text), await tokens(text, MARKDOWN, stock)));
}

test("routing fixtures", async () => {
  const all = await tokens(
    String.raw`// "intent": "a"
# b
{"intent": "left open
{"intent": "say \"c\" // d", "expected_skill": "x", "ambiguous_with": ["y", "z"], "note": "intent"}
{"expected_skill": null}`,
    EVAL,
  );
  assert.deepEqual(having(all, "comment"), ['// "intent": "a"', "# b"]);
  assert.deepEqual(triggers(all), [String.raw`"say \"c\" // d"`]);
  assert.deepEqual(targets(all), ['"x"', '"y"', '"z"']);
  assert.deepEqual(having(all, "property-name"), ['"note"']);
  assert.deepEqual(having(all, "constant.language"), ["null"]);
});
