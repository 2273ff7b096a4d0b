// Builds a platform .vsix with the server inside: `npm run package [-- FILE]`.
// SKILLSIGHT_SERVER gives a prebuilt server, and SKILLSIGHT_TARGET vsce's name for its platform.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const extension = path.dirname(import.meta.dirname);
const repository = path.resolve(extension, "../..");
const stage = path.join(extension, "dist");
const manifest = JSON.parse(fs.readFileSync(path.join(extension, "package.json"), "utf8"));
const host = `${process.platform}-${process.arch}`;
const target = process.env.SKILLSIGHT_TARGET || host;

/** npm changes folder before it runs a script, but the user's paths start where they typed. */
const fromUser = (file) => path.resolve(process.env.INIT_CWD ?? ".", file);

function fail(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}

function server() {
  if (process.env.SKILLSIGHT_SERVER) {
    const file = fromUser(process.env.SKILLSIGHT_SERVER);
    if (!fs.statSync(file, { throwIfNoEntry: false })?.isFile()) fail(`SKILLSIGHT_SERVER: ${file} is not a file`);
    return file;
  }
  if (target !== host) fail(`this machine is ${host}; set SKILLSIGHT_SERVER to a server built for ${target}`);
  let messages;
  try {
    // Cargo says where the program is, wherever its target folder has been put.
    messages = execFileSync("cargo", ["build", "--release", "--locked", "--message-format=json-render-diagnostics"], {
      cwd: repository,
      encoding: "utf8",
      maxBuffer: Infinity,
      stdio: ["ignore", "pipe", "inherit"],
    });
  } catch (error) {
    fail(error.code === "ENOENT" ? "cargo is not on PATH; install Rust, or set SKILLSIGHT_SERVER" : "cargo failed");
  }
  const artifacts = messages.trim().split("\n").map((line) => JSON.parse(line));
  return artifacts.find((artifact) => artifact.executable && artifact.target.name === "skillsight").executable;
}

function copy(folder, file) {
  fs.cpSync(path.join(folder, file), path.join(stage, file), { recursive: true });
}

/** The licences of the packages that esbuild took in, which ask to travel with their code. */
function notices(inputs) {
  const folders = new Set(inputs.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []));
  const notice = (folder) => {
    const licence = fs.readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    return `${path.basename(folder)}\n\n${fs.readFileSync(path.join(folder, licence), "utf8")}`;
  };
  return [...folders].map((folder) => notice(path.resolve(extension, folder))).join("\n\n");
}

const program = server();
const bundled = path.join(stage, "bin", target.startsWith("win32") ? "skillsight.exe" : "skillsight");
fs.rmSync(stage, { recursive: true, force: true });
fs.mkdirSync(path.dirname(bundled), { recursive: true });
fs.copyFileSync(program, bundled);
fs.chmodSync(bundled, 0o755);

for (const file of ["package.json", manifest.icon, "snippets", "routing-eval.language.json"]) copy(extension, file);
for (const file of ["LICENSE-MIT", "LICENSE-APACHE"]) copy(repository, file);
for (const grammar of manifest.contributes.grammars) copy(repository, grammar.path);

const { metafile } = await build({
  absWorkingDir: extension,
  entryPoints: ["src/extension.ts"],
  outfile: path.join(stage, manifest.main),
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
// The client ends a hung server with this script, which it looks for beside the bundle.
const terminate = path.join(stage, "out/terminateProcess.sh");
fs.copyFileSync(path.join(extension, "node_modules/vscode-languageclient/lib/node/terminateProcess.sh"), terminate);
fs.chmodSync(terminate, 0o755);
fs.writeFileSync(path.join(stage, "ThirdPartyNotices.txt"), notices(Object.keys(metafile.inputs)));

// vsce accepts only images at an HTTPS address, which the screenshot does not have.
const readme = fs.readFileSync(path.join(extension, "README.md"), "utf8");
fs.writeFileSync(path.join(stage, "README.md"), readme.replace(/^!\[.*\)\s+/gm, ""));
fs.writeFileSync(path.join(stage, ".vscodeignore"), "");

await createVSIX({
  cwd: stage,
  packagePath: process.argv[2] ? fromUser(process.argv[2]) : path.join(extension, `skillsight-${target}.vsix`),
  target,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
