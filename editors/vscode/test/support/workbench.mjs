// What a user can do and see in VS Code. All knowledge of its markup is here.

import assert from "node:assert/strict";
import path from "node:path";
import { until } from "./until.mjs";

/** For a step inside `until`, where a keystroke that came too early is better repeated than waited for. */
const BRIEFLY = { timeout: 4000 };

export class Workbench {
  constructor(page, folder) {
    this.page = page;
    this.folder = folder;
    this.editor = page.locator(".editor-instance .monaco-editor");
    this.webview = page.frameLocator("iframe.webview").frameLocator("#active-frame");
    this.unsavedTabs = page.locator(".tab.dirty");
    this.prompt = page.locator(".quick-input-widget");
    this.status = page.locator('[id="skillsight.skillsight.status"]');
    this.skillsHeader = page.locator('.pane-header[aria-label="Skills Section"]');
  }

  async ready() {
    await this.page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  }

  async #quickInput(text, label) {
    await until(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(text, BRIEFLY);
      await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click(BRIEFLY);
    });
  }

  async command(title) {
    await this.#quickInput(`>${title}`, title);
  }

  async answer(prompt, text) {
    await this.page.locator(".quick-input-widget", { hasText: prompt }).locator(".quick-input-box input").fill(text);
    await this.page.keyboard.press("Enter");
  }

  async type(placeholder, text) {
    await this.page.getByPlaceholder(placeholder).fill(text);
  }

  async chooseFromMenu(target, title) {
    const item = this.page.getByRole("menuitem", { name: title });
    // A menu ignores a click that comes just after it opens.
    await until(async () => {
      if (!(await item.isVisible())) await target.click({ button: "right", ...BRIEFLY });
      await item.click({ delay: 200, ...BRIEFLY });
      await item.waitFor({ state: "hidden", ...BRIEFLY });
    });
  }

  dialog(text) {
    return this.page.locator(".monaco-dialog-box", { hasText: text });
  }

  async pressInDialog(button) {
    await this.dialog().getByRole("button", { name: button, exact: true }).click();
  }

  async pressInSkillsView(button) {
    await this.skillsHeader.hover();
    await this.skillsHeader.getByRole("button", { name: button }).click();
  }

  async pick(label) {
    await this.page.locator(".quick-input-list .monaco-list-row", { hasText: label }).first().click();
  }

  async open(file) {
    await this.#quickInput(path.join(this.folder, file), path.basename(file));
    await this.showing(file);
  }

  async showing(file) {
    await this.page.locator(`.editor-instance .monaco-editor[data-uri$="/${file}"] .view-line`).first().waitFor();
  }

  async goTo(line, column) {
    await this.#quickInput(`:${line}:${column}`, `line ${line}`);
    await this.cursor(`Ln ${line}, Col ${column}`).waitFor();
  }

  cursor(text) {
    return this.page.locator('[id="status.editor.selection"]', { hasText: text });
  }

  line(text) {
    return this.editor.locator(".view-line", { hasText: text });
  }

  /** Waits until VS Code's token inspector shows the scope at a position. */
  async expectScope(line, column, scope) {
    await until(async () => {
      await this.goTo(line, column);
      await this.command("Developer: Inspect Editor Tokens and Scopes");
      const scopes = this.page.locator(".token-inspect-widget .tiw-metadata-scopes").first();
      assert.match(await scopes.innerText(BRIEFLY), scope);
    });
    await this.page.keyboard.press("Escape");
  }

  /** Opens the menu of code actions at the cursor, and gives the row with this title. */
  async findAction(title) {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    await until(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await row.waitFor(BRIEFLY);
    });
    return row;
  }

  async applyAction(title) {
    await until(async () => {
      const row = await this.findAction(title);
      // The menu ignores the pointer until it has moved, so Playwright's own click would wait for ever.
      const { x, y, height } = await row.boundingBox(BRIEFLY);
      await this.page.mouse.move(x + 60, y + height / 2, { steps: 3 });
      await row.click(BRIEFLY);
    });
  }

  async rename(name) {
    await this.page.keyboard.press("F2");
    await this.page.locator(".rename-box input:focus").fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** Selects a file or folder in the Explorer, by way of a file at or below it. */
  async #selectInExplorer(file, target) {
    await this.open(file);
    await this.command("File: Reveal Active File in Explorer View");
    const focused = this.page.locator(".explorer-folders-view:focus-within .monaco-list-row.focused");
    await focused.filter({ hasText: path.basename(file) }).waitFor();
    if (target === file) return;

    await this.page.keyboard.press("ArrowLeft");
    await focused.filter({ hasText: path.basename(target) }).waitFor();
  }

  /** `target` is the file or its folder. */
  async renameInExplorer(file, target, name) {
    await this.#selectInExplorer(file, target);
    await this.page.keyboard.press("F2");
    await this.page.locator(".explorer-folders-view input:focus").fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** The text of the hover at a position, once it holds `expected`. */
  async hover(line, column, expected) {
    return until(async () => {
      await this.goTo(line, column);
      await this.command("Show or Focus Hover");
      return this.page.locator(".monaco-hover:visible", { hasText: expected }).innerText(BRIEFLY);
    });
  }

  /** Saves until `check` passes, since an edit may still be on its way. */
  async saveUntil(check) {
    await until(async () => {
      await this.command("File: Save All Files");
      check();
    });
  }

  /** The panel draws only the rows that fit, so a test narrows it before looking for one. */
  async showProblems(filter) {
    await this.command("Problems: Focus on Problems View");
    await this.page.locator(".panel").getByRole("textbox", { name: "Filter Problems" }).fill(filter);
  }

  problem(text) {
    return this.page.locator(".markers-panel .monaco-list-row", { hasText: text });
  }

  notification(text) {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  /** Toasts hide themselves after a while; the notification centre keeps them. */
  async showNotifications() {
    // It closes when its last item goes, as a scan's progress does.
    await until(async () => {
      await this.command("Notifications: Show Notifications");
      await this.page.locator(".notifications-center.visible").waitFor(BRIEFLY);
    });
  }

  /** A row of the Skills view. Levels are 1 for a catalog or host, 2 a skill, 3 a group or reason, and 4 an item. */
  row(level, text) {
    const view = this.page.locator(".pane", { has: this.skillsHeader });
    return view.locator(`.monaco-list-row[aria-level="${level}"]`, { hasText: text });
  }

  /** Opens the Testing view, and unfolds it until the test shows. */
  async showTests(name) {
    await this.command("Testing: Focus on Test Explorer View");
    await until(async () => {
      const folded = this.page.locator('.test-explorer .monaco-list-row[aria-expanded="false"]');
      if (await folded.count()) await this.toggle(folded.first());
      await this.test(name).waitFor({ timeout: 1000 });
    });
  }

  /** A row of the Testing view, whose label ends with its state. */
  test(label) {
    return this.page.locator(".test-explorer").getByRole("treeitem", { name: label }).first();
  }

  async runTest(name) {
    await this.test(name).hover();
    await this.test(name).getByRole("button", { name: /^Run Test/ }).first().click();
  }

  async toggle(row) {
    await row.locator(".monaco-tl-twistie").click();
  }

  async expectStatus(pattern) {
    await until(async () => assert.match(await this.status.getAttribute("aria-label"), pattern));
  }

  async reload() {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
    await this.ready();
  }
}
