"""The scenes of pruning that OpenCode and Kilo share."""
import base64
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from harness import REF
from mock_model import Call, Say, assert_appends
from opencode_scenes import configure, ours, settings, shell
from rig import DONE

STUB = "[Pruned"
CONTEXT = 100_000
PIXEL = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGA"
                         "WjR9awAAAABJRU5ErkJggg==")


def row(file, line):
    return f"line {line} of ledger {file}: " + "the balance carries over, " * 3


def reads(rig, count, first=0):
    """Calls that each bring about 8,000 tokens: a command, then reads."""
    paths = [rig.write(f"project/ledger{file}.txt",
                       "".join(row(file, line) + "\n" for line in range(300)))
             for file in range(first, first + count)]
    return [shell(f"cat {paths[0].name}"),
            *(Call("read", {"filePath": str(path)}) for path in paths[1:])]


def stubs(request):
    return [result for result in request.results if STUB in result]


def first_pruned(turns):
    return next(number for number, turn in enumerate(turns) if stubs(turn))


def read_back(request):
    return ours("ctx_read", ref=REF.search(stubs(request)[0])[0], lines="8:8")


def work(rig, *before, count=6):
    """A turn after which a pruning pays."""
    return rig.prompt("Audit", *before, *reads(rig, count), shell("true"), shell("true"))


def go_on(rig, *steps, flags=()):
    return rig.prompt("Go on", *steps, flags=["-c", *flags])


def serve(rig, *actions, steps):
    program, host = rig.program, rig.host
    script = Path(__file__).with_name("opencode_server.py")
    rig.program, rig.host = sys.executable, replace(host, args=[script, program])
    run = rig.run(*actions, steps=steps)
    rig.program, rig.host = program, host
    return run


class PruningScenes:
    @pytest.mark.parametrize("sdk", ["anthropic", "openai", "google", "openai-compatible"])
    def test_a_long_session_passes_the_limit_with_no_summary_and_restarts(self, ready, sdk):
        configure(ready, **settings(sdk, CONTEXT))
        run = ready.prompt("Audit", *reads(ready, 13), read_back)
        assert not run.summaries and row(0, 7) in run.result
        assert max(turn.tokens for turn in run.turns) < CONTEXT
        at = first_pruned(run.turns)
        assert run.turns[at].tokens < run.turns[at - 1].tokens * 0.6
        assert len(run.turns[at].results) == at
        assert_appends(*run.turns[:at])

        again = go_on(ready, shell("true"))
        assert not again.summaries and stubs(run.turns[-1])[0] in again.turns[-1].results
        assert_appends(*run.turns[at:])
        assert_appends(*again.turns)
        assert_appends(again.turns[-1], *go_on(ready).turns)

    def test_earlier_thinking_goes_between_turns_and_later_thinking_stays(self, ready):
        before = work(ready).turns[-1]
        assert len(before.thoughts) == 8 and not stubs(before)
        first, second = go_on(ready, shell("true")).turns
        assert (len(stubs(first)), len(first.thoughts), len(second.thoughts)) == (6, 0, 1)
        assert len(ready.log("--kind", "pruning")) == 1

    def test_a_pruning_holds_after_a_purge_a_restart_and_a_fork(self, ready):
        # `run` takes these tools from a session that it creates, but not from a fork.
        asking = ["question", "plan_enter", "plan_exit", "suggest"]
        configure(ready, permission={"bash": "allow", **dict.fromkeys(asking, "deny")})
        work(ready)
        pruned = go_on(ready, shell("true")).turns[-1]
        ready.cli("purge", "--project", "--yes")
        files = [path for path in (ready.home / ".context-mode").rglob("*") if path.is_file()]
        assert stubs(pruned) and not any(b"ledger" in path.read_bytes() for path in files)
        assert_appends(pruned, *go_on(ready).turns, *go_on(ready, flags=["--fork"]).turns)

    def test_a_pruning_shows_one_line_and_holds_after_an_undo(self, ready):
        work(ready)
        run = serve(ready, "Go on", "/undo", "Go on", steps=[DONE, DONE])
        toast, = [line for line in run.output.splitlines() if '"tui.toast.show"' in line]
        assert "Pruned 6 old tool results" in toast
        first, second = run.turns
        assert stubs(first) and first.results == second.results
        assert "old tool results" not in second.text

    def test_a_compaction_that_the_user_asks_for_is_the_hosts(self, ready):
        work(ready)
        run = serve(ready, "/compact", "Go on", steps=[shell("true"), DONE])
        assert len(run.summaries) == 1 and not ready.log("--kind", "pruning")
        assert_appends(*run.turns, *go_on(ready).turns)

    def test_a_summary_is_made_from_the_pruned_conversation(self, ready):
        work(ready)
        run = go_on(ready, *reads(ready, 3, first=6), shell("true", tokens=199_000))
        summary, = run.summaries
        assert STUB in summary.text and row(1, 7) not in summary.text

    def test_images_skills_and_a_folders_instructions_stay(self, ready):
        # To list a skill's other files, the host would download ripgrep.
        ready.write("tools/rg", "#!/bin/sh\n").chmod(0o755)
        ready.env["PATH"] += f":{ready.home / 'tools'}"
        (ready.project / "dot.png").write_bytes(PIXEL)
        ready.write("project/.claude/skills/audit/SKILL.md",
                    "---\nname: audit\ndescription: Audits\n---\n" + "Count twice. " * 500)
        ready.write("project/books/AGENTS.md", "Never round.")
        book = ready.write("project/books/a.txt", "an entry\n" * 900)
        before = work(ready, Call("read", {"filePath": str(ready.project / "dot.png")}),
                      Call("skill", {"name": "audit"}), Call("read", {"filePath": str(book)}))
        after = go_on(ready).turns[0]
        assert stubs(after) and after.results[:3] == before.turns[-1].results[:3]
        assert all(text in after.text for text in ("image/png", "Count twice.", "Never round."))

    def test_a_subagent_is_pruned_by_itself(self, ready):
        configure(ready, **settings(context=CONTEXT))
        task = Call("task", {"description": "Look", "prompt": "Audit", "subagent_type": "general"})
        run = ready.prompt("Delegate", *reads(ready, 1, first=20), task, *reads(ready, 13),
                           read_back, Say("Audited."))
        assert not run.summaries and row(0, 7) in run.turns[-2].results[-1]
        assert_appends(*run.turns[:2], run.turns[-1])

    def test_the_hosts_own_clearing_leaves_stubs_alone(self, ready):
        work(ready, count=10)
        # Any sooner, and Kilo would clear at the end of that turn, before there are stubs.
        configure(ready, compaction={"prune": True})
        run = serve(ready, "One", "Two", "Three", "Four", steps=[DONE] * 4)
        assert '"compacted":' in run.output and len(stubs(run.turns[-1])) == 10
        assert_appends(*run.turns)

    def test_a_stub_is_not_written_to_a_file(self, ready):
        target = ready.project / "copy.txt"
        work(ready)
        run = go_on(ready, lambda request: Call("write", {"filePath": str(target),
                                                          "content": stubs(request)[0]}))
        assert not target.exists() and "ctx_read" in run.result

    def test_without_ctx_prune_the_host_summarises(self, rig):
        rig.bin = shutil.copytree(rig.bin, rig.home / "bin")
        rig.install()
        (rig.bin / "ctx-prune").unlink()
        configure(rig, **settings(context=CONTEXT))
        run = rig.prompt("Audit", *reads(rig, 13))
        assert run.summaries and not any(stubs(turn) for turn in run.turns)
