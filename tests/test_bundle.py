"""The archive of `make bundle`. `make test-bundle` also tries it in fresh systems."""
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BIN, TOP

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-query") or "ASAN_OPTIONS" in os.environ,
                                reason="is made on Debian, and not from a sanitizer's build")


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packed")
    subprocess.run(["make", "-s", "-C", TOP, f"BUILD={BIN.parent}", f"BUNDLE={folder}/work",
                    "bundle-afresh"], env={"PATH": os.environ["PATH"], "HOME": folder}, check=True)
    return next(folder.glob("context-mode-*-linux-*.tar.gz"))


@pytest.fixture
def unpacked(world, archive):
    folder = world.folder / "my tools"
    folder.mkdir()
    subprocess.run(["tar", "-xf", archive, "-C", folder, "--strip-components=1"], check=True)
    world.bin = folder / "bin"
    return folder


def loaded(world, program, *args, **more):
    """The libraries that a run takes from the system, and those that it takes from the bundle."""
    report = world.run(program, *args, env={"LD_DEBUG": "files"}, **more).err
    paths = [Path(path) for path in re.findall(r"calling init: (.*/lib[^/]*)$", report, re.M)]
    return [{path.name.split(".")[0] for path in paths if (world.bin in path.parents) == ours}
            for ours in (False, True)]


def test_it_does_the_main_job_wherever_it_is_put(world, archive):
    subprocess.run([TOP / "tests/bundle/job", archive], env=world.env, check=True)


@pytest.mark.parametrize("hook", ["ctx-capture", "ctx-guard", "ctx-prune"])
def test_a_quick_hook_loads_no_more_than_a_built_one(world, unpacked, hook):
    payload = world.payload("PreToolUse", tool_name="Bash", tool_input={"command": "make"})
    assert loaded(world, hook, "claude-code", input=json.dumps(payload)) == [{"libc"}, {"libcjson"}]


def test_indexing_takes_only_the_c_library_from_the_system(world, unpacked):
    (world.project / "a.html").write_text("<p>walrus")
    assert loaded(world, "context-mode", "index", ".") == [{"libc", "libm"},
                                                           {"libcjson", "libgumbo"}]


def test_it_holds_no_path_of_the_machine_that_made_it(unpacked, archive):
    paths = [bytes(TOP) + b"/", bytes(TOP) + b"\0", bytes(archive.parent)]
    assert [file for file in unpacked.glob("bin/**/*")
            if file.is_file() and any(path in file.read_bytes() for path in paths)] == []


def test_it_carries_the_manual_and_the_licences(unpacked):
    share = unpacked / "share"
    assert (share / "man/man1/context-mode.1").exists()
    assert (share / "bash-completion/completions/context-mode").exists()
    assert (share / "doc/context-mode/docs/install.md").exists()
    assert {path.name for path in share.glob("doc/context-mode/licences/*")} >= {
        "cjson", "gumbo", "sqlite3", "stemmer", "utf8proc", "xxhash", "zstd", "Apache-2.0"}


def test_upgrade_asks_for_the_newer_bundle_and_for_no_compiler(world, unpacked):
    said = world.cli("upgrade").out
    assert "newer bundle" in said and str(unpacked) in said and "make " not in said
