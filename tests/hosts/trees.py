"""Writes trees of skills that agents are likely to read differently."""

from agents import write

BODY = "# A heading\n\nThe first paragraph.\n"
LONG = "".join(f"Step {number} of the passage plan. " for number in range(80)).strip()

# Each is the frontmatter that follows a correct `name`.
AFTER_THE_NAME = {
    "plain": "description: Reads tide tables.",
    "colon": "description: Use when: the tide turns",
    "colon-last": "description: Use it for these:",
    "colon-then-line": "description: Use when: the tide turns\n  or the wind backs",
    "colon-then-hash": "description: Use when: berth #12 is free",
    "colon-and-quotes": 'description: Use when: asked "how deep" or it\'s C:\\low',
    "colon-elsewhere": "description: Reads buoys. # A remark\ncompatibility: Needs: a radio",
    "hash": "description: Fixes berth #12 now",
    "hint-lists": "description: Takes two hints.\nargument-hint: [port] [date]",
    "hint-angles": "description: Takes a range.\nargument-hint: <days: 7>",
    "opens-bracket": "description: [Beta] Plans a passage",
    "opens-backtick": "description: `chart` draws a chart",
    "opens-star": "description: *Always* check the depth",
    "opens-quote": 'description: "Mayday" calls and replies',
    "twice-description": "description: The first.\ndescription: The second.",
    "twice-name": "name: twice-name\ndescription: Is named twice.",
    "twice-other": "description: Has two licences.\nlicense: MIT\nlicense: ISC",
    "folded": "description: >\n  Folds one line\n  into the next.\n\n  Then goes on.",
    "folded-strip": "description: >-\n  Folds one line\n  into the next.",
    "literal": "description: |\n  Keeps one line\n  above the next.\nlicense: MIT",
    "literal-last": "description: |\n  Ends the frontmatter\n  with a block.",
    "plain-lines": "description: Runs over\n  two lines.",
    "next-line": "description:\n  Starts on the next line.",
    "double-quotes": 'description: "Says \\"ahoy\\",\\tthen caf\\u00e9: twice"',
    "single-quotes": "description: 'It''s slack water: go'",
    "spaces": 'description: "  Has   wide  gaps.  "',
    "dashes": "description: Before --- after",
    "number-description": "description: 42",
    "true-description": "description: true",
    "list-description": "description: [ebb, flood]",
    "map-description": "description:\n  ebb: flood",
    "null-description": "description:",
    "empty-description": 'description: ""',
    "no-description": "license: MIT",
    "tab-after-key": "description:\tFollows a tab.",
    "tab-indent": "description: Has a tab below.\nmetadata:\n\tauthor: crew",
    "past-repair": 'description: Comes before the damage.\nmetadata: {"open\n  - ]: [\n}}',
    "open-quote": 'description: "Never closes',
    "anchor": "summary: &text Comes from an anchor.\ndescription: *text",
    "xml": "description: Turns <port> & \"berth\" into 'a' > b",
    "unicode": "description: Marée haute, 潮汐 and 🌊",
    "long": f"description: {LONG}",
    "when": "description: Reads the sky.\nwhen_to_use: Before leaving port.",
    "when-alone": "when_to_use: Before leaving port.",
    "when-long": f"description: {LONG[:1000]}\nwhen_to_use: {LONG[:999]}",
    "short-form": "description: The long form.\nmetadata:\n  short-description: The short form.",
    "text-metadata": "description: Has text for metadata.\nmetadata: none",
    "manual-true": "description: Is manual.\ndisable-model-invocation: true",
    "manual-yes": "description: Is manual.\ndisable-model-invocation: yes",
    "manual-quoted": 'description: Is manual.\ndisable-model-invocation: "true"',
    "manual-false": "description: Is not manual.\ndisable-model-invocation: false",
    "not-for-users": "description: Is for the model.\nuser-invocable: false",
    "paths": "description: Waits for a file.\npaths: ['**/*.gpx']",
    "paths-all": "description: Waits for any file.\npaths: '**'",
    "policy-off": "description: Has a policy.",
    "policy-on": "description: Has a policy.",
    "other-platform": "description: Is for another system.\nplatforms: [windows]",
    "other-os": "description: Is for another system.\nmetadata:\n  openclaw:\n    os: [win32]",
    "needs-program": "description: Needs a program.\nmetadata:\n  openclaw:\n    requires:\n      bins: [no-such-sextant]",
}

# Each is the `name` of a skill that is otherwise correct.
NAMES = {
    "renamed": "other-name",
    "spaced-name": "Tide Table",
    "colon-name": "deck:hand",
    "number-name": "2048",
    "list-name": "[fore, aft]",
    "empty-name": '""',
    "name-64": "n" * 64,
    "name-65": "m" * 65,
}


def skill_text(name, description=None, more="", body=BODY):
    return f"---\nname: {name}\ndescription: {description or f'Is the skill {name}.'}\n{more}---\n{body}"


def add_skill(root, folder, description=None, more="", body=BODY):
    name = folder.split("/")[-1]
    return write(root / folder / "SKILL.md", skill_text(name, description, more, body)).parent


def whole_files():
    return {
        "crlf": skill_text("crlf").replace("\n", "\r\n"),
        "crlf-colon": skill_text("crlf-colon", "Use when: it rains").replace("\n", "\r\n"),
        "bom": skill_text("bom").encode("utf-8-sig"),
        "utf-16": skill_text("utf-16").encode("utf-16"),
        "latin-1": skill_text("latin-1", "Marée basse.").encode("latin-1"),
        "blank-first": "\n" + skill_text("blank-first"),
        "spaced-fences": skill_text("spaced-fences").replace("---\n", "--- \n"),
        "unclosed": f"---\nname: unclosed\ndescription: Never ends.\n\n{BODY}",
        "no-frontmatter": BODY,
        "no-frontmatter-long": LONG,
        "no-name": f"---\ndescription: Has no name.\n---\n{BODY}",
        "no-body": skill_text("no-body", body="").strip(),
        "empty-file": "",
    }


def add_awkward_text(root):
    for name, rest in AFTER_THE_NAME.items():
        write(root / name / "SKILL.md", f"---\nname: {name}\n{rest}\n---\n{BODY}")
    for folder, name in NAMES.items():
        write(root / folder / "SKILL.md", skill_text(name, f"Lives in {folder}."))
    for folder, content in whole_files().items():
        write(root / folder / "SKILL.md", content)

    write(root / "policy-off/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")
    write(root / "policy-on/agents/openai.yaml", "policy:\n  allow_implicit_invocation: true\n")


def add_awkward_places(root, elsewhere):
    write(root / "lower-case/skill.md", skill_text("lower-case"))
    write(root / "flat.md", skill_text("flat"))
    for depth in range(2, 9):
        add_skill(root, "group/" * (depth - 1) + f"depth-{depth}")
    for folder in ("plain/nested", "plain/references/quoted", ".hidden", "_draft", "node_modules/packaged"):
        add_skill(root, folder)

    (root / "linked-file").mkdir()
    (root / "linked-file/SKILL.md").symlink_to(add_skill(elsewhere, "linked-file") / "SKILL.md")
    (root / "linked-folder").symlink_to(add_skill(elsewhere, "linked-folder"))
    (root / "dead-link").symlink_to(elsewhere / "gone")

    shared = add_skill(elsewhere, "link-a")
    (root / "link-a").symlink_to(shared)
    (root / "link-b").symlink_to(shared)


def add_crowd(root, count):
    """Descriptions differ in length, so that a host which cuts by length differs from one which cuts by order."""
    descriptions = {f"crowd-{number:03}": LONG[: 40 + number * 137 % 900].strip() for number in range(count)}
    for name, description in descriptions.items():
        add_skill(root, name, description)
    return descriptions
