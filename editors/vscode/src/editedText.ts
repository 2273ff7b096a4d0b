// A text with the edits that a rename plans for it, and which texts those edits can leave.

import type { Position, TextEdit } from "vscode-languageclient/node";

interface Replacement {
  start: number;
  end: number;
  newText: string;
}

export class EditedText {
  readonly original: string;
  private readonly replacements: Replacement[];

  constructor(original: string, edits: TextEdit[]) {
    this.original = plain(original);

    const starts = [0, ...Array.from(this.original.matchAll(/\n/g), ({ index }) => index + 1)];
    const offset = ({ line, character }: Position) => (starts[line] ?? this.original.length) + character;
    this.replacements = edits
      .map(({ range, newText }) => ({ start: offset(range.start), end: offset(range.end), newText: plain(newText) }))
      .sort((a, b) => a.start - b.start);
  }

  /** Whether one or more of the edits give this text. VS Code does not tell which of them the user left ticked. */
  canBecome(text: string): boolean {
    // The places in `text` to which some choice among the edits so far leads.
    let places = [0];
    const pass = (...choices: string[]) => {
      const next = places.flatMap((at) => choices.filter((one) => text.startsWith(one, at)).map((one) => at + one.length));
      places = [...new Set(next)];
    };

    let done = 0;
    for (const { start, end, newText } of this.replacements) {
      pass(this.original.slice(done, start));
      pass(this.original.slice(start, end), newText);
      done = end;
    }
    pass(this.original.slice(done));

    return places.includes(text.length) && text !== this.original;
  }
}

/** VS Code evens out a file's line endings as it opens it. */
export function plain(text: string): string {
  return text.replace(/\r\n?/g, "\n");
}
