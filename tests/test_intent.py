"""The queries of the execute tools, on outputs that are too long to be indexed whole."""
import re

import pytest

FILLER = "seq -f 'request %g was served' 30000"


def matches(world, code, intent):
    reply = world.server().call("ctx_execute", language="shell", code=code, intent=intent)
    return reply.split(f"# {intent}")[1]


@pytest.mark.parametrize("intent, line", [
    ("retry", "retries"), ("failures", "FAILED"), ("throw", "threw"), ("ошибка", "ОШИБКИ"),
    ("连接", "修复数据库连接失败"), ("cafe", "Café"), ("config", "parseConfigFile"),
    ("conenction", "connection"), ("throttling of requests", "request 77 was Throttled"),
])
def test_a_word_is_found_in_any_form(world, intent, line):
    assert f"30001: {line}" in matches(world, f"{FILLER}; echo {line}; {FILLER}", intent)


def test_a_word_is_found_across_colour_codes(world):
    code = rf"{FILLER}; printf 'dead\033[31mlock\033[0m\n'; {FILLER}"
    assert "30001: deadlock" in matches(world, code, "deadlock")


def test_a_phrase_of_common_words_is_found_at_the_end(world):
    code = f"{FILLER}; echo served was request"
    assert "30001: served was request" in matches(world, code, '"served was request"')


def test_a_line_with_both_words_beats_many_with_one(world):
    code = f"{FILLER}; seq -f 'socket %g' 30000; echo socket request; {FILLER}"
    assert "60001: socket request" in matches(world, code, "request socket")


def test_repeats_of_one_match_do_not_crowd_out_another(world):
    code = "for n in $(seq 200); do echo leak $n; seq 1000; done; echo leak in the parser, leak"
    assert "leak in the parser" in matches(world, code, "leak")


def test_matches_that_stand_close_keep_their_lines_and_what_follows(world):
    code = f"{FILLER}; for n in a b c; do echo leak $n; echo at $n; seq 8; done; {FILLER}"
    found = matches(world, code, "leak")
    assert re.findall(r"(\d+): leak", found) == ["30001", "30011", "30021"]
    assert "30022: at c" in found


def test_a_word_is_found_in_one_long_line_of_different_words(world):
    code = "seq -f 'w%.0f' 400000 | tr '\\n' ' '; printf 'needleword '; seq -s ' ' 9000"
    assert re.search("1: .*needleword", matches(world, code, "needleword"))


def test_nothing_matches(world):
    assert matches(world, FILLER, "leak").startswith(": no match")
