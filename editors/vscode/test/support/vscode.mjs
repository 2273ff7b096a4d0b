// Stands in for the few parts of VS Code's API that the rows and the search for the server use.

import { fileURLToPath } from "node:url";

export const TreeItemCollapsibleState = { None: 0, Collapsed: 1, Expanded: 2 };
export const Uri = { parse: (uri) => ({ fsPath: fileURLToPath(uri) }) };
export const workspace = { setting: undefined, getConfiguration: () => ({ get: () => workspace.setting }) };

export class ThemeIcon {
  constructor(id) {
    this.id = id;
  }
}

export { ThemeIcon as ThemeColor };

export class Range {
  constructor(line) {
    this.line = line;
  }
}
