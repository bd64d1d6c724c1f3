"""`context-mode run`."""
import signal
import subprocess

import pytest
from harness import BIN, REF
from test_execute import NOISY_FAILURE, pids


def test_run_prints_a_digest_and_exits_with_the_status(world):
    out = world.cli("run", "--", "sh", "-c", NOISY_FAILURE, status=2).out
    assert "no such widget" in out and len(out) <= 4096
    assert world.log()[0]["output"] == REF.search(out)[0]


def test_run_passes_arguments_and_small_output_as_they_are(world):
    assert world.cli("run", "--", "printf", "%s|", "a b", "$x", "--help").out == "a b|$x|--help|"
    assert world.log()[0]["text"] == "printf '%s|' 'a b' '$x' --help"


def test_run_names_a_missing_program(world):
    assert "no-such-tool" in world.cli("run", "--", "no-such-tool", status=127).err


@pytest.mark.parametrize("name", ["INT", "TERM"])
def test_run_passes_signals_on(world, name):
    code = f"trap 'exit 9' {name}; echo $$ >a; for i in $(seq 400); do sleep .05; done"
    process = subprocess.Popen([BIN / "context-mode", "run", "--", "sh", "-c", code],
                               cwd=world.project, env=world.env, stdout=subprocess.DEVNULL)
    pids(world, "a")
    process.send_signal(getattr(signal, "SIG" + name))
    assert process.wait(30) == 9
