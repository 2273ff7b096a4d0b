// Runs the language server, and keeps its latest overview of the workspace.

import * as vscode from "vscode";
import { LanguageClient, type Middleware, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { documentSelector } from "./documents";
import { locateServer, PATH_SETTING } from "./locate";
import * as protocol from "./protocol";

const REFRESH_DELAY_MS = 200;

export const NOT_RUNNING = "skillsight is not running. It starts in a folder with a SKILL.md.";

export type Status = { state: "starting" | "stopped" } | { state: "running"; overview: protocol.Overview };

export class Server {
  private readonly changed = new vscode.EventEmitter<Status>();
  readonly onDidChange = this.changed.event;

  private client: LanguageClient | undefined;
  private timer: NodeJS.Timeout | undefined;
  /** Starts and stops take turns, so that two quick restarts leave one process. */
  private turn = Promise.resolve();

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.OutputChannel,
    private readonly middleware: Middleware,
  ) {}

  restart(): Promise<void> {
    return this.enqueue(async () => {
      await this.shutDown();
      await this.launch();
    });
  }

  stop(): Promise<void> {
    return this.enqueue(() => this.shutDown());
  }

  async skill(uri: string): Promise<protocol.SkillDetail | null> {
    return this.client?.isRunning() ? this.client.sendRequest(protocol.skill, { uri }) : null;
  }

  /** Waits for a start that is under way. Gives nothing if the server is not running. */
  async reports(): Promise<protocol.Report[] | undefined> {
    await this.turn;
    return this.client?.isRunning() ? this.client.sendRequest(protocol.report) : undefined;
  }

  async route(intent: string, uri: string | undefined): Promise<protocol.Answer | null> {
    await this.turn;
    return this.client?.isRunning() ? this.client.sendRequest(protocol.route, { intent, uri }) : null;
  }

  async overview(): Promise<protocol.Overview | null> {
    await this.turn;
    return this.client?.isRunning() ? this.client.sendRequest(protocol.overview) : null;
  }

  async listings(): Promise<protocol.Listing[]> {
    return this.client?.isRunning() ? this.client.sendRequest(protocol.list, {}) : [];
  }

  async why(question: protocol.Question): Promise<protocol.Explanation | null> {
    await this.turn;
    return this.client?.isRunning() ? this.client.sendRequest(protocol.why, question) : null;
  }

  async newSkill(request: protocol.NewSkill): Promise<protocol.Plan | null> {
    await this.turn;
    return this.client?.isRunning() ? this.client.sendRequest(protocol.newSkill, request) : null;
  }

  /** Throws if a new skill would be refused whatever its details. */
  async checkNew(uri: string | undefined, name?: string): Promise<void> {
    await this.turn;
    if (!this.client?.isRunning()) throw new Error(NOT_RUNNING);
    await this.client.sendRequest(protocol.checkNew, { name, uri });
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.turn = this.turn.then(step).catch((error: unknown) => {
      this.changed.fire({ state: "stopped" });
      void this.report(error);
    });
    return this.turn;
  }

  private async launch(): Promise<void> {
    this.changed.fire({ state: "starting" });
    const command = locateServer(this.extensionPath);
    this.log.appendLine(`Starting ${command}`);
    const client = new LanguageClient(
      "skillsight",
      "skillsight",
      { command, args: ["lsp"] },
      {
        documentSelector,
        initializationOptions: { notifyChanges: true, movesFirst: true, asksForNewSkill: true },
        middleware: this.middleware,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    this.client = client;
    client.onNotification(protocol.didChange, () => {
      this.refreshSoon();
    });
    // The client also restarts a crashed server by itself.
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Running) this.refreshSoon();
      else this.changed.fire({ state: newState === State.Starting ? "starting" : "stopped" });
    });
    await client.start();
  }

  private async shutDown(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // This fails for a server that has hung or died, which must not keep the next from starting.
    await client?.dispose().catch((error: unknown) => {
      this.log.appendLine(`The server did not stop cleanly: ${describe(error)}`);
    });
  }

  /** A burst of changes shares one request. Later ones do not postpone it, so the view keeps up with typing. */
  private refreshSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      void this.refresh();
    }, REFRESH_DELAY_MS);
  }

  private async refresh(): Promise<void> {
    const client = this.client;
    if (!client?.isRunning()) return;
    try {
      const overview = await client.sendRequest(protocol.overview);
      if (client === this.client) this.changed.fire({ state: "running", overview });
    } catch (error) {
      this.log.appendLine(`Could not list the skills: ${describe(error)}`);
    }
  }

  private async report(error: unknown): Promise<void> {
    this.log.appendLine(describe(error));
    // The message may quote a setting.
    const message = withoutLinks(describe(error));
    const choice = await vscode.window.showErrorMessage(message, "Open Settings", "Show Log");
    if (choice === "Show Log") this.log.show();
    else if (choice) await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
  }
}

/** A notification or an input box turns [text](command:…) into a link. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export function describe(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
