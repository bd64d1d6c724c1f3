"""The engine that edits users' settings, driven through tests/activate.c."""
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BIN

THEIR_HOOK = {"command": "/opt/ctx-capture-plus"}


def entries(folder="/opt/bin"):
    return {
        "permissions/allow": ["ours-1", "ours-2"],
        "hooks/Stop": [{"hooks": [{"command": f"'{folder}/ctx-capture' codex"}]}],
        "servers/context-mode": {"command": f"{folder}/context-mode", "args": ["--agent", "x"]},
    }


@pytest.fixture(scope="module")
def driver():
    return BIN.parent / "tests/activate"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "settings.json"


@pytest.fixture
def activate(driver, file, tmp_path):
    def run(goal, folder="/opt/bin", status=0, program=driver):
        command = [program, goal, tmp_path / "root", file, json.dumps(entries(folder))]
        done = subprocess.run(command, capture_output=True, text=True, env={})
        assert done.returncode == status, done.stderr
        return done.stderr if status else file.read_bytes().decode()
    return run


def parse(source):
    """Reads JSON with comments and trailing commas, independently of the product."""
    string = r'("(?:\\.|[^"\\])*")'
    for extra in r"//[^\n]*|/\*.*?\*/", r",(?=\s*[]}])":
        source = re.sub(f"{string}|{extra}", lambda match: match[1] or " ", source, flags=re.S)
    return json.loads(source.lstrip("\ufeff").strip() or "{}")


def merged(settings, folder):
    for place, value in entries(folder).items():
        outer, inner = place.split("/")
        parent = settings.setdefault(outer, {})
        parent[inner] = parent.get(inner, []) + value if isinstance(value, list) else value
    return settings


def random_settings(rng):
    def some(members):
        return dict(rng.sample(sorted(members.items()), rng.randint(0, len(members))))

    noise = [1.5, 2**63 + 1, None, True, 'a "// b" \\', "é/*,]", [], {}, {"allow": [1]}]
    return some({
        "permissions": some({"allow": rng.sample(noise, rng.randint(0, 3)), "deny": []}),
        "hooks": some({"Stop": [{"hooks": [THEIR_HOOK]}] * rng.randint(0, 2), "Start": []}),
        "servers": some({"other": {"command": "x"}}),
        "noise": rng.choice(noise),
    })


def random_source(rng):
    end = rng.choice(["\n", "\r\n"])
    gaps = ["", "", " ", "\t", end, end + "  ", end * 2]
    if rng.random() < 0.6:
        gaps += ['/* ", ] */', " // {, ' " + end, f"/*{end}*/"]

    def padded(text):
        return rng.choice(gaps) + text + rng.choice(gaps)

    def spell(value):
        if isinstance(value, dict):
            parts = [padded(spell(k)) + ":" + padded(spell(v)) for k, v in value.items()]
        elif isinstance(value, list):
            parts = [padded(spell(element)) for element in value]
        else:
            return json.dumps(value, ensure_ascii=rng.random() < 0.5)
        inside = ",".join(parts) + padded("," if parts and rng.random() < 0.3 else "")
        return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"

    body = spell(random_settings(rng)) if rng.random() < 0.95 else ""
    return rng.choice(["", "\ufeff"]) + padded(body)


@pytest.mark.parametrize("seed", range(4))
def test_any_file_gains_only_our_entries_and_gets_its_bytes_back(activate, file, seed):
    rng = random.Random(seed)
    for _ in range(int(os.environ.get("ROUNDS", 40))):
        source = random_source(rng)
        file.write_bytes(source.encode())
        installed = activate("install")
        assert parse(installed) == merged(parse(source), "/opt/bin"), source
        assert activate("install") == installed, source
        assert parse(activate("install", "/new bin")) == merged(parse(source), "/new bin"), source
        assert activate("uninstall", "/elsewhere") == source


@pytest.mark.parametrize("indent", [2, 4, "\t"])
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_additions_follow_the_files_indentation_and_line_ends(activate, file, indent, end):
    def spelled(value):
        return json.dumps(value, indent=indent).replace("\n", end)

    settings = {"permissions": {"allow": []}, "hooks": {"Stop": [THEIR_HOOK]}}
    file.write_bytes(spelled(settings).encode())
    assert activate("install") == spelled(merged(settings, "/opt/bin"))


def test_a_comment_stays_beside_its_element(activate, file):
    file.write_text('{"permissions": {"allow": [\n  "a" // why\n]}}')
    assert '"a", // why\n  "ours-1",\n  "ours-2"\n]' in activate("install")


def test_removal_never_pulls_a_bracket_into_a_comment(activate, file):
    file.write_text('{"permissions": {"allow": ["a", // why\n"ours-1"]}}')
    assert parse(activate("uninstall")) == {"permissions": {"allow": ["a"]}}


def test_a_users_hook_inside_our_group_survives(activate, file):
    settings = parse(activate("install"))
    settings["hooks"]["Stop"][0]["hooks"].append(THEIR_HOOK)
    file.write_text(json.dumps(settings))
    assert activate("install", "/new").count("/ctx-capture'") == 1
    assert parse(activate("uninstall")) == {"hooks": {"Stop": [{"hooks": [THEIR_HOOK]}]}}


def test_a_stale_hook_is_replaced_in_its_position_and_a_double_goes(activate, file):
    old, new = (entries(folder)["hooks/Stop"] for folder in ("/old", "/new"))
    file.write_text(json.dumps({"hooks": {"Stop": [*old, THEIR_HOOK, *old]}}))
    assert parse(activate("install", "/new"))["hooks"]["Stop"] == [*new, THEIR_HOOK]


def test_another_programs_server_of_our_name_is_neither_replaced_nor_removed(activate, file):
    source = '{"servers": {\n"context-mode": {"command": "/usr/bin/context-mode"}}}'
    file.write_text(source)
    assert "line 2 is another program's" in activate("install", status=1)
    assert activate("uninstall") == source


def test_of_two_members_with_one_key_the_last_is_edited(activate, file):
    file.write_text('{"permissions": {}, "permission\\u0073": {"deny": []}}')
    assert parse(activate("install"))["permissions"] == {"deny": [], "allow": ["ours-1", "ours-2"]}


def test_the_status_follows_the_file_and_the_programs(activate, driver, file, tmp_path):
    active, inactive, partly, program_missing, blocked = range(5)
    activate("status", status=inactive)
    copy = Path(shutil.copy(driver, tmp_path))
    activate("install", program=copy)
    activate("status", status=active)
    activate("status", "/moved", status=partly)
    copy.unlink()
    activate("status", status=program_missing)
    file.write_text("{")
    activate("status", status=blocked)
