"""Which successes pass whole, what a routine log keeps, and the maps of what a host would cut."""
import json
import random
import re

import pytest
from harness import REF

PASSES = "".join(f"tests/test_cart.py::test_case_{n} PASSED [ {n // 5}%]\n" for n in range(400))
COMPILES = "".join(f"cc -O2 -c src/unit_{n}.c -o build/unit_{n}.o\n" for n in range(400))
COVERAGE = "Name  Stmts  Miss  Cover\n" + "".join(
    f"src/part_{n}.py  {100 + n}  {n}  {99 - n}%\n" for n in range(40))
VERDICT = "===== 400 passed in 3.10s =====\n"
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}


def source(classes):
    method = "    def {}(self, text):\n" + "        raise ValueError('error: no good')\n" * 20
    return "".join(f"class Rule{n}:\n" + method.format(f"parse_{n}") for n in range(classes))


def seen(world, command, output):
    reply = world.command(command, output)
    return reply["updatedToolOutput"]["stdout"] if reply else output


def mapped(world, command, output):
    """The text of each entry, and the line of the output that its number names."""
    text = world.saved_command(command, output.encode())["updatedToolOutput"]["stdout"]
    assert len(text.encode()) <= 4096 and text.startswith("ok: ")
    lines = world.show(REF.search(text)[0]).split("\n")
    return {entry: lines[int(n) - 1] for n, entry in re.findall(r"^@(\d+) (.*)", text, re.M)}


def test_a_success_below_8_kib_passes_whole(world):
    assert world.command("pytest -v", PASSES[:8191]) is None
    assert world.command("pytest -v", PASSES[:8192])


@pytest.mark.parametrize("command", [
    "make -n install", "make run", "pytest -xvs", "pytest --co", "pytest --cov=cart",
    "npx jest --listTests", "mvn dependency:tree", "go test -bench=.", "cargo test -- --nocapture",
    "python run_latest_report.py", "./testimonials.sh", "npm run attestation",
])
def test_a_command_that_asks_for_a_report_gets_it_whatever_it_looks_like(world, command):
    assert world.command(command, COMPILES) is None


@pytest.mark.parametrize("line", [
    "BenchmarkCart{0}-8   \t {0}00\t 12{0} ns/op\n", "[INFO] +- org.example:part-{0}:jar:1.4\n",
    "[DEBUG] checking basket {0} of the tenant\n", "ok  shop/part{0}  0.1s  coverage: 7.{0}%\n",
    "region {0} sold some units of the product\n",
])
@pytest.mark.parametrize("command", ["make", "npm test", "npm start"])
def test_a_text_that_is_not_routine_passes_whatever_printed_it(world, command, line):
    output = "".join(line.format(n) for n in range(400))
    is_service_log = command == "npm start" and line.startswith("[")
    assert (seen(world, command, output) == output) != is_service_log


def test_a_routine_log_keeps_every_other_line_and_counts_the_gaps(world):
    output = PASSES + "total is 41, not 42\n" + PASSES + COVERAGE + VERDICT
    text = seen(world, "pytest -v", output[len(PASSES) // 2:].partition("\n")[2])
    assert "total is 41, not 42\n[400 routine lines]\n" + COVERAGE + VERDICT in text
    assert len(text) < 2000


@pytest.mark.parametrize("command", ["pytest -v --cov", "make check"])
def test_a_report_that_the_host_would_cut_loses_only_its_routine(world, command):
    assert COVERAGE in seen(world, command, PASSES * 10 + COVERAGE + VERDICT)


def test_a_program_s_own_json_passes(world):
    assert world.command("python export.py", json.dumps([{"id": n} for n in range(999)])) is None


def test_the_host_s_limit_counts_characters(world):
    assert world.command("cat notes.txt", "日本語の文章です。\n" * 2900) is None


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_diff_s_map_counts_each_file_s_changes(world, ending):
    diff = "".join(f"diff --git a/f{n}.c b/f{n}.c\n--- a/f{n}.c\n+++ b/f{n}.c\n@@ -1 +1 @@\n"
                   + "\033[32m+a line that was added\033[m\n" * (99 + n) + "--- a comment\n" * n
                   for n in range(20))
    entries = mapped(world, "git diff", diff.replace("\n", ending))
    for n in range(20):
        assert entries[f"f{n}.c +{99 + n} -{n}"].startswith(f"diff --git a/f{n}.c")


def test_a_history_s_map_has_each_commit_s_subject(world):
    log = "".join(f"commit {n:040x}\nAuthor: A\n\n    Step {n}\n\n" + "    why it is so\n" * 60
                  for n in range(40))
    assert "commit 0000000000 Step 31" in mapped(world, "git log", log)


def test_a_search_s_map_counts_matches_and_not_their_context(world):
    matches = "".join(f"src/f{n}.c-{k}-before\nsrc/f{n}.c:{k + 1}:the match\n--\n"
                      for n in range(1, 50) for k in range(n))
    entries = mapped(world, "grep -rn -B1 match src", matches)
    assert all(entries[f"src/f{n}.c ({n})"] == f"src/f{n}.c:1:the match" for n in range(1, 50))


def test_a_map_with_too_many_files_keeps_the_largest_and_counts_the_rest(world):
    matches = "".join(f"src/f{n}.c:1:the match\n" * (50 if n == 777 else 1) for n in range(2000))
    text = seen(world, "rg match", matches)
    assert "src/f777.c (50)" in text and "2049 matching lines in 2000 files" in text
    left = int(re.search(r"no room for (\d+) more", text)[1])
    assert left + len(re.findall(r"\(\d+\)\n", text)) == 2000


def test_a_list_of_paths_is_counted_by_folder(world):
    paths = "".join(f"./{top}/part{n % 4}/file_{n}.c\n" for top in ("a", "b") for n in range(900))
    entries = mapped(world, "find . -type f", paths)
    assert entries["./b/ (900)"] == "./b/part0/file_0.c" and "./a/part3/ (225)" in entries


@pytest.mark.parametrize("command, top, below", [
    ("tree", "├── ", "│   └── "), ("mvn dependency:tree", "[INFO] +- ", "[INFO] |  \\- ")])
def test_a_tree_s_map_has_its_top_level(world, command, top, below):
    tree = "".join(f"{top}part{n}\n" + f"{below}a-leaf-of-it\n" * 90 for n in range(30))
    entries = mapped(world, command, tree)
    assert all(f"{top}part{n} (90 below)" in entries for n in range(30))


@pytest.mark.parametrize("separator", [",", "\t", " | ", "   "])
def test_a_table_s_map_has_its_header_and_extremes(world, separator):
    times = {1500: "2s", 700: "3ms"}
    rows = [("name", "took", "size")]
    rows += [(f"job{n}", times.get(n, "900ms"), "7") for n in range(3000)]
    entries = mapped(world, "./report", "".join(separator.join(row) + "\n" for row in rows))
    for label, row in ("", 0), ("[most in column 2] ", 1501), ("[least in column 2] ", 701):
        assert label + separator.join(rows[row]) in entries


def test_a_file_s_map_is_its_outline(world):
    entries = mapped(world, "cat parser.py", source(50))
    assert entries["class Rule49"] == "class Rule49:" and "    def parse_7" in entries


def test_a_document_s_map_has_its_headings_and_not_its_code_s_comments(world):
    part = "## Step {}\n```sh\n# a comment\n```\n" + "Some words about it.\n" * 80
    entries = mapped(world, "cat guide.md", "".join(part.format(n) for n in range(20)))
    assert "## Step 19" in entries and "# a comment" not in entries


def test_a_build_s_errors_behind_a_pipe_are_not_taken_for_matches(world):
    errors = "".join(f"src/f{n}.c:3:1: error: unknown type wombat_t\n" for n in range(900))
    assert "unknown type wombat_t" in seen(world, "make 2>&1 | tail -n 900", errors)


@pytest.mark.parametrize("seed", range(12))
def test_any_mixture_of_shapes_gives_a_map_within_its_budget(world, seed):
    dice = random.Random(seed)
    pieces = dice.sample(["diff --git ", "--- ", "+++ ", "@@", "a/b.c", ":", "-", "├─", "`-", "|",
                          ",", "12", "1.5G", " ", "\t", "## ", "def f", "commit 1234567", "\033[",
                          "é"], 5)
    output = "".join(dice.choice(pieces + ["\n"]) for _ in range(40000))
    assert len(seen(world, "cat it", output).encode()) <= 4096


def test_a_batch_gives_a_file_whole_or_as_an_outline(world):
    (world.project / "small.py").write_text(source(11))
    (world.project / "parser.py").write_text(source(30))
    server = world.server()
    assert source(11) in server.call("ctx_batch_execute", commands=["cat small.py"])
    for command, failed in ("cat parser.py", False), ("cat parser.py missing.py", True):
        text = server.call("ctx_batch_execute", failed, commands=[command], queries=["Rule7"])
        assert "@639 class Rule29\n" in text and "shows errors" not in text
    assert "missing.py: No such file" in text


def test_what_code_prints_comes_back_whole_while_the_reply_has_room(world):
    code = "for n in range(900): print('value', n * n)"
    assert world.server().call("ctx_execute", language="python", code=code).count("value") == 900


@pytest.mark.parametrize("setting", [("fold", "false"), ("fold_never", "seq")])
def test_with_folding_off_the_execute_tools_fold_only_what_does_not_fit(world, setting):
    def run(lines):
        return server.call("ctx_execute", True, language="shell", code=f"seq {lines}; exit 1")
    server = world.server()
    assert "\n1000\n" not in run(2000)
    world.cli("config", *setting)
    assert "\n1000\n" in run(2000)
    assert "Full text: ctx_read" in run(20000)


def test_a_reply_with_an_image_is_left_alone(world):
    reply = [{"type": "text", "text": PASSES * 3}, IMAGE]
    assert world.tool("mcp__web__shot", {}, reply) is None
    world.cli("config", "fold_always", "mcp__*")
    assert "updatedToolOutput" not in world.tool("mcp__web__shot", {}, reply)


def test_a_reply_that_only_a_raised_limit_lets_through_is_left_alone(world):
    assert world.tool("mcp__db__schema", {}, [{"type": "text", "text": PASSES * 8}]) is None


def test_a_reply_that_the_host_may_pass_stays_and_gets_a_digest_beside_it(world):
    reply = world.tool("mcp__db__schema", {}, [{"type": "text", "text": PASSES * 3}])
    assert "updatedToolOutput" not in reply
    assert world.show(REF.search(reply["additionalContext"])[0]) == PASSES * 3
