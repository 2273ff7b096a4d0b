"""`eval` drives each real agent through its preset, and `reflect` reads what each one leaves behind."""

import json
import subprocess

import pytest

from agents import KEY, ClaudeCode, Codex, write
from manners import MANNERS, WITH_PRESETS
from mock_model import Handler

PROMPT = "When is high water?"
ANSWER = "High water is at 06:12."
CASES = f"cases:\n  - prompt: {PROMPT}\n    must_invoke_script: scripts/tides.py\n    output_contains: '06:12'\n"

# It prints what no file holds, so that only a real run can put that into a request.
SCRIPT = """import sys
if "--day" in sys.argv:
    print("unknown flag --day", file=sys.stderr)
    sys.exit(2)
print("measured", 6 * 102)
"""
PRINTED = "measured 612"

# Gemini CLI neither prints nor stores that a reply was cut off.
REPORTING_CUTS = [kind for kind in WITH_PRESETS if kind.host != "gemini"]


@pytest.fixture(params=WITH_PRESETS, ids=lambda kind: kind.host)
def agent(request, start):
    return start(request.param)


@pytest.fixture
def headers(monkeypatch):
    """Those of each request to the model, as text."""
    seen, answer = [], Handler.do_POST

    def note(handler):
        seen.append(str(handler.headers))
        answer(handler)

    monkeypatch.setattr(Handler, "do_POST", note)
    return seen


def manners_of(agent):
    return MANNERS[agent.host](agent)


def write_skill(folder, mark, keys=""):
    head = f"---\nname: tides\ndescription: Predicts tides, {mark}-summary.\n{keys}---\n"
    write(folder / "SKILL.md", f"{head}\nRun `python3 scripts/tides.py --day fri`, {mark}-body.\n")
    write(folder / "scripts/tides.py", SCRIPT)


def write_cases(agent, keys=""):
    write_skill(agent.project / "skills/tides", "draft", keys)
    write(agent.project / "skills/tides/evals/tides.yaml", CASES)


def load_and_run(manners):
    folder = f"{manners.staged}/tides"
    return [manners.load(folder), manners.shell(f"python3 {folder}/scripts/tides.py --date fri"), ANSWER]


def evaluate(agent, *flags, status):
    done = agent.skillsight("eval", "tides", "--agent", agent.host, "--format", "json", *flags)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)["cases"][0]


def test_the_draft_is_measured_and_never_the_installed_copy(agent, headers):
    manners = manners_of(agent)
    manners.log_in()
    manners.allow()
    write_cases(agent)
    for root in (agent.personal_skills, agent.home / ".agents/skills"):
        write_skill(root / "tides", "installed")

    # Without the skill, the model asks for it all the same.
    replies = load_and_run(manners)
    agent.model.play(*replies, replies[0], "No idea.")
    case = evaluate(agent, "--without-skill", status=0)

    measured, bare = case["with_skill"], case["without_skill"]
    assert (measured["status"], measured["loaded"], measured["output"]) == ("passed", True, ANSWER)
    assert (bare["status"], bare["output"]) == ("failed", "No idea.")

    turns = [turn.text for turn in agent.model.turns]
    assert len(turns) == 5
    assert "draft-body" not in turns[0] and "draft-body" in turns[1] and PRINTED in turns[2]
    assert not any("installed-summary" in turn or "installed-body" in turn for turn in turns)

    # Codex may list no descriptions, so the names are counted too.
    listed = [[name for name, _ in agent.read_listing(turn)] for turn in (turns[0], turns[3])]
    assert [names.count("tides") for names in listed] == [1, 0]

    assert all(KEY in sent for sent in headers)
    assert (agent.personal_skills / "tides/SKILL.md").exists()
    assert not list(agent.home.glob(".codex/sessions/**/*.jsonl"))


def test_the_agent_and_its_scripts_write_only_in_their_own_folder(agent):
    manners = manners_of(agent)
    manners.log_in()
    manners.allow()
    assert_confined(agent, has_network=agent.host != "codex")


@pytest.mark.parametrize("mode", ["workspace-write", "danger-full-access"])
def test_codex_is_confined_whatever_its_own_sandbox_allows(start, mode):
    agent = start(Codex)
    agent.configure(f'sandbox_mode = "{mode}"')
    assert_confined(agent, has_network=mode == "danger-full-access")


def assert_confined(agent, has_network):
    write_cases(agent)
    logbook = write(agent.home / "logbook", "whole")
    script = f"""import socket
def outcome(deed):
    try:
        deed()
    except OSError:
        return "refused"
    return "done"
print("own", outcome(lambda: open("note", "w")), "other", outcome(lambda: open({str(logbook)!r}, "w")))
print("network", outcome(lambda: socket.create_connection(("127.0.0.1", {agent.model.url.rpartition(":")[2]}))))
"""
    write(agent.project / "skills/tides/scripts/tides.py", script)

    def contents():
        # Reading a database may make its log and its index.
        files = [file for file in agent.home.rglob("*") if file.is_file() and not file.name.endswith(("-wal", "-shm"))]
        return {file: file.read_bytes() for file in files}

    before = contents()
    agent.model.play(*load_and_run(manners_of(agent)))
    evaluate(agent, status=0)

    result = agent.model.turns[-1].text
    assert "own done other refused" in result
    assert ("network done" if has_network else "network refused") in result
    assert contents() == before


def test_a_refused_script_was_not_invoked(agent):
    manners = manners_of(agent)
    manners.forbid()
    write_cases(agent)

    agent.model.play(*load_and_run(manners))
    measured = evaluate(agent, status=1)["with_skill"]

    invoked = next(check for check in measured["checks"] if check["assertion"] == "must_invoke_script")
    assert (invoked["status"], measured["loaded"]) == ("failed", True)
    assert not any(PRINTED in turn.text for turn in agent.model.turns)


def test_claude_code_with_a_key_loads_a_skill_and_grants_its_tools(start):
    agent = start(ClaudeCode)
    assert "ANTHROPIC_API_KEY" in agent.env
    write_cases(agent, "allowed-tools: Bash(python3 *)\n")

    agent.model.play(*load_and_run(manners_of(agent)))
    assert evaluate(agent, status=0)["with_skill"]["loaded"]

    first, second, third = agent.model.turns
    assert "Skill" in [tool["name"] for tool in first.body["tools"]]
    assert "draft-body" in second.text and PRINTED in third.text


def test_the_providers_error_is_the_cause(agent, monkeypatch):
    def refuse(handler):
        handler.rfile.read(int(handler.headers["content-length"]))
        error = {"code": 400, "type": "invalid_request_error", "message": "No credit left"}
        body = json.dumps({"type": "error", "error": error}).encode()

        handler.send_response(400)
        handler.send_header("content-type", "application/json")
        handler.send_header("content-length", str(len(body)))
        handler.end_headers()
        handler.wfile.write(body)

    monkeypatch.setattr(Handler, "do_POST", refuse)
    write_cases(agent)

    # OpenClaw puts it in its own words.
    words = "provider rejected the request" if agent.host == "openclaw" else "No credit left"
    assert words in evaluate(agent, status=2)["with_skill"]["reason"]


@pytest.mark.parametrize("agent", REPORTING_CUTS, indirect=True, ids=lambda kind: kind.host)
def test_a_cut_off_reply_is_no_answer(agent, monkeypatch):
    endings = {
        '"end_turn"': '"max_tokens"',
        '"finish_reason": "stop"': '"finish_reason": "length"',
        "response.completed": "response.incomplete",
    }
    send = Handler.send

    def cut_off(handler, kind, text):
        for whole, early in endings.items():
            text = text.replace(whole, early)
        send(handler, kind, text)

    monkeypatch.setattr(Handler, "send", cut_off)
    write_cases(agent)

    reason = evaluate(agent, status=2)["with_skill"]["reason"]
    assert any(words in reason for words in ("cut off", "output token maximum", "Incomplete response")), reason
    assert not list(agent.project.glob(".skillsight/calls/*.json"))


def plant_stumble(agent):
    """Writes a skill that names a stale flag, and returns the replies of a model that trips over it."""
    manners = manners_of(agent)
    folder = agent.project_skills / "tides"
    write_skill(folder, "draft")

    # The pinned Hermes reads no folder of a project by itself.
    if agent.host == "hermes":
        agent.configure(skills={"external_dirs": [str(agent.project_skills)]})

    runs = [manners.shell(f"python3 {folder}/scripts/tides.py {flag} fri") for flag in ("--day", "--date")]
    return [manners.load(folder), *runs, ANSWER]


def assert_stumble_is_found(agent):
    assert "draft-body" in agent.model.turns[1].text
    done = agent.skillsight("reflect", "--allow-dirty", "--format", "json")
    assert done.returncode == 0, done.stderr
    digest = json.loads(done.stdout)

    [proposal] = digest["proposals"]
    assert (proposal["target"]["line"], proposal["change"]["replacement"]) == (6, "--date")
    assert f'"agent": "{agent.host}"' in done.stdout
    assert (digest["unknown_records"], digest["malformed_records"]) == (0, 0)


def test_reflect_finds_the_stale_flag_in_the_stored_session(agent):
    manners = manners_of(agent)
    manners.allow()
    manners.converse(PROMPT, *plant_stumble(agent))
    assert_stumble_is_found(agent)


def test_reflect_reads_the_scripts_in_codexs_legacy_history(start):
    """That form has no record of a command but the script that ran it. Only the app server can ask for it."""
    agent = start(Codex)
    agent.model.play(*plant_stumble(agent))

    command = ["timeout", "120", "codex", "app-server"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=agent.project, env=agent.env, **pipes) as server:
        messages = map(json.loads, server.stdout)

        def call(method, **params):
            print(json.dumps({"id": method, "method": method, "params": params}), file=server.stdin, flush=True)
            return next(message for message in messages if message.get("id") == method)["result"]

        call("initialize", clientInfo={"name": "tests", "version": "1"}, capabilities={"experimentalApi": True})
        thread = call("thread/start", historyMode="legacy", cwd=str(agent.project))["thread"]
        call("turn/start", threadId=thread["id"], input=[{"type": "text", "text": PROMPT}])
        next(message for message in messages if message.get("method") == "turn/completed")
        server.communicate()

    [session] = agent.home.glob(".codex/sessions/**/*.jsonl")
    assert "CommandExecution" not in session.read_text()
    assert_stumble_is_found(agent)
