"""Investigating a ref: regex, context, tail and count."""
import random
import re

import pytest


def stored(world, text):
    world.command("cat notes", text)
    return world.log()[0]["output"]


@pytest.fixture
def ref(world):
    return stored(world, "".join(f"line {number}\n" for number in range(1, 5001)))


def random_pattern(rng, depth=2):
    def atom():
        if rng.random() < 0.15:
            return rng.choice(["^", "$", r"\b"])
        plain = rng.choice(["a", "b", "é", " ", ".", "[ab]", "[^a]", "[b-é]", r"\w", r"\S", r"\."])
        inner = f"({random_pattern(rng, depth - 1)})" if depth and rng.random() < 0.3 else plain
        return inner + rng.choice(["", "", "", "*", "+", "?", "{2}", "{1,2}", "{2,}", "{0}"])
    return "|".join("".join(atom() for _ in range(rng.randint(2, 4)))
                    for _ in range(rng.randint(1, 2)))


def test_random_patterns_match_what_another_engine_matches(world):
    rng = random.Random(5)
    lines = ["".join(rng.choices("aabé .", k=rng.randint(1, 7))) for _ in range(200)]
    ref = stored(world, "\n".join(["start"] + lines + ["end\n"]))
    server = world.server()
    for _ in range(400):
        pattern = random_pattern(rng)
        count = sum(bool(re.search(pattern, line)) for line in lines)
        reply = server.call("ctx_read", ref=ref, regex=pattern, lines="2:201", count=True)
        assert reply.splitlines()[1].split()[0] == str(count or "No"), pattern


@pytest.mark.parametrize("pattern, expected", [
    ("^error: [[:alpha:]]+$", "error: bad"), ("(?i)WARN", "Warn {x}"), ("{x}", "Warn {x}"),
    (r"\<at[]\d]", "at7"), ("[[:upper:]]", "Warn {x}")])
def test_a_regex_sees_lines_without_colours_and_cr(world, pattern, expected):
    ref = stored(world, "\033[1;31merror: \033[0mbad\r\nWarn {x}\ncat7\nat7\n")
    assert world.show(ref, "--regex", pattern).splitlines() == [expected]


@pytest.mark.parametrize("pattern, cause", [
    ("(a", "( has no )"), ("a)", ") has no ("), ("[a", "[ has no ]"), ("*a", "nothing to repeat"),
    (r"(a*)\1", "back-references"), ("((a{99}){99}){99}", "too large"), ("a{3,1}", "a count"),
    ("a{99999999999}", "too large"), ("(" * 5000, "at most"), ("[[:nope:]]", "no class"),
    ("a(?=b)", "look-around"), ("a\\", "backslash"), ("[z-a]", "range")], ids=lambda x: x[:20])
def test_a_bad_pattern_is_refused_with_its_cause(world, ref, pattern, cause):
    assert cause in world.server().call("ctx_read", failed=True, ref=ref, regex=pattern)


def test_a_pattern_that_would_backtrack_for_ever_is_answered_and_a_costly_one_stopped(world):
    ref, server = stored(world, "a a " * 50_000 + "\n"), world.server()
    assert "No line matches" in server.call("ctx_read", ref=ref, regex="([a ]*)*[bc]")
    assert "too long" in server.call("ctx_read", failed=True, ref=ref, regex=".{3000}[bc]")
    assert "1 line matches" in server.call("ctx_read", ref=ref, regex="a", count=True)


def test_a_costly_pattern_is_answered_where_a_character_that_it_needs_is_absent(world):
    ref = stored(world, "a a " * 50_000 + "\n")
    assert "No line matches" in world.server().call("ctx_read", ref=ref, regex=".{3000}b")


def test_anchors_hold_only_at_the_real_ends_of_a_huge_line(world):
    world.saved_command("cat notes", b"x " + b"a " * 1_500_000 + b"y\n")
    ref, server = world.log()[0]["output"], world.server()
    assert "No line" in server.call("ctx_read", ref=ref, regex="^[a ]|[a ]$")
    assert server.call("ctx_read", ref=ref, regex="y$").endswith("a y\n")


def test_context_joins_near_matches_and_parts_far_ones(world, ref):
    shown = world.show(ref, "--regex", " (1|3|5000)$", "--context", "1")
    assert shown == "line 1\nline 2\nline 3\nline 4\n--\nline 4999\nline 5000\n"
    reply = world.server().call("ctx_read", ref=ref, match="line 4000", context=1)
    assert reply.endswith("]\n3999- line 3999\n4000: line 4000\n4001- line 4001\n")


def test_context_without_a_pattern_widens_the_range(world, ref):
    assert world.show(ref, "--lines", "7", "--context", "1") == "line 6\nline 7\nline 8\n"


def test_tail_gives_the_end_of_the_text_or_range(world, ref):
    assert world.show(ref, "--tail", "2") == "line 4999\nline 5000\n"
    assert world.show(ref, "--tail", "9", "--lines", "3:4") == "line 3\nline 4\n"
    assert world.show(ref, "--tail", "20", "--regex", "5$") == "line 4985\nline 4995\n"


def test_count_gives_only_a_number(world, ref):
    assert world.show(ref, "--count") == "5000\n"
    assert world.show(ref, "--count", "--regex", "00$", "--match", "LINE 4") == "11\n"
    assert world.show(ref, "--count", "--match", "none") == "0\n"


def test_many_matches_are_grouped_for_a_model_and_the_rare_one_shows(world):
    lines = [f"src/m{n}.c:{n}: error: unused variable 'v{n}'\n" for n in range(900)]
    lines[500] = "ld: error: out of memory\n"
    ref, server = stored(world, "".join(lines)), world.server()
    reply = server.call("ctx_read", ref=ref, match="error")
    assert "900 lines match" in reply and "[899 alike" in reply and len(reply) < 500
    assert "501: ld: error: out of memory" in reply
    page = server.call("ctx_read", ref=ref, match="error", lines=re.search(r'"(.*)"', reply)[1])
    assert page.count("unused variable") == 40
    assert world.show(ref, "--match", "error") == "".join(lines)


def test_matches_of_every_kind_stay_small_and_add_up(world):
    rng = random.Random(2)
    text = "".join("hit " + " ".join(rng.choices("abcdefg", k=99)) + "\n" for _ in range(5000))
    world.saved_command("cat notes", text.encode())
    reply = world.server().call("ctx_read", ref=world.log()[0]["output"], regex="^hit")
    assert "5000 lines match" in reply.replace(",", "") and len(reply.encode()) < 4000
    assert "and 4982 lines unlike" in reply.replace(",", "")
