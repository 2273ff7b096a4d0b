import fs from "node:fs";
import path from "node:path";

/** A workspace on disk, by relative paths. */
export class Folder {
  constructor(root) {
    this.root = root;
  }

  path(file) {
    return path.join(this.root, file);
  }

  has(file) {
    return fs.existsSync(this.path(file));
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  write(file, text, mode) {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text, { mode });
  }
}
