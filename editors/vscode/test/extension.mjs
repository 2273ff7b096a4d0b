// Tests the extension without an editor: its package, and its own code against the real server.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";

assert(process.env.SKILLSIGHT, "set SKILLSIGHT to the path of the server");
const extension = path.dirname(import.meta.dirname);
const packaged = path.join(extension, "dist");
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "skillsight-")));
const demo = path.join(scratch, "demo");
const uriOf = (file) => pathToFileURL(path.join(demo, file)).href;

fs.cpSync(path.join(extension, "../../fixtures/demo"), demo, { recursive: true });
execFileSync(process.execPath, [path.join(extension, "scripts/package.mjs"), path.join(scratch, "skillsight.vsix")], {
  env: { ...process.env, SKILLSIGHT_SERVER: process.env.SKILLSIGHT, SKILLSIGHT_TARGET: "" },
});

const parts = ["./src/rows", "./src/hostRows", "./src/locate", "vscode", "vscode-languageclient/node"];
await build({
  absWorkingDir: extension,
  stdin: {
    contents: `export * as protocol from "./src/protocol"; ${parts.map((part) => `export * from "${part}";`).join("")}`,
    resolveDir: extension,
  },
  alias: { vscode: "./test/support/vscode.mjs", "vscode-languageclient/node": "vscode-languageserver-protocol/node" },
  outfile: path.join(scratch, "parts.cjs"),
  bundle: true,
  platform: "node",
});
const code = createRequire(import.meta.url)(path.join(scratch, "parts.cjs"));
const { protocol } = code;

const server = spawn(code.locateServer(packaged), ["lsp"], { env: { HOME: scratch, PATH: process.env.PATH } });
const connection = code.createProtocolConnection(server.stdout, server.stdin);
after(() => {
  connection.dispose();
  server.kill();
  fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

connection.listen();
const { capabilities } = await connection.sendRequest("initialize", { rootUri: uriOf(""), capabilities: {} });
await connection.sendNotification("initialized", {});

const child = async (row, label) => (await row.children()).find((it) => it.label === label);

test("the package has each file and command that its manifest names", () => {
  const { main, icon, contributes } = JSON.parse(fs.readFileSync(path.join(packaged, "package.json"), "utf8"));
  const files = [...contributes.grammars, ...contributes.snippets].map((it) => it.path);
  for (const file of [main, icon, ...files]) assert(fs.existsSync(path.join(packaged, file)), file);

  const bundle = fs.readFileSync(path.join(packaged, main), "utf8");
  for (const { command } of contributes.commands) {
    const isServers = capabilities.executeCommandProvider.commands.includes(command);
    assert(isServers || bundle.includes(`registerCommand("${command}"`), command);
  }
});

test("the Skills view shows the demo's skills and their findings", async () => {
  const { catalogs } = await connection.sendRequest(protocol.overview);
  const catalog = code.catalogRow(catalogs[0], (uri) => connection.sendRequest(protocol.skill, { uri }));
  assert.equal(catalog.description, "7 skills");

  const rollback = await child(catalog, "rollback");
  assert.equal(rollback.iconPath.id, "error");

  const [finding] = await rollback.children();
  const [file, { selection }] = finding.command.arguments;
  assert.deepEqual([file.fsPath, selection.line], [path.join(demo, "skills/rollback/SKILL.md"), 2]);
});

test("grouped by host, it shows a personal skill", async () => {
  const folder = path.join(scratch, ".claude/skills/knots");
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, "SKILL.md"), "---\nname: knots\ndescription: Ties knots.\n---\n");

  const labels = async (rows) =>
    (await Promise.all(rows.map(async (row) => [row.label, ...(await labels((await row.children?.()) ?? []))]))).flat();
  const listings = await connection.sendRequest(protocol.list, { host: "claude-code" });
  assert((await labels(code.hostRows(listings))).includes("knots"));
});

test("the server answers the extension's questions", async () => {
  const answer = await connection.sendRequest(protocol.route, { intent: "book a room", uri: uriOf("skills") });
  assert.equal(answer.ranked[0].label, "room-booking");

  const explanation = await connection.sendRequest(protocol.why, { uri: uriOf("skills/rollback/SKILL.md") });
  assert.equal(explanation.skill, "rollback");

  const [report] = await connection.sendRequest(protocol.report);
  assert.match(report.html, /room-booking/);
});

test("a wrong path in the settings is an error, and never the bundled server", () => {
  code.workspace.setting = path.join(scratch, "missing");
  assert.throws(() => code.locateServer(packaged), /is not a program/);

  code.workspace.setting = "./skillsight";
  assert.throws(() => code.locateServer(packaged), /needs a trusted workspace/);
});
