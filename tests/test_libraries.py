"""A feature whose library the machine lacks says what to install, and the rest goes on."""
import re
import shutil
import sys

import pytest
from harness import BIN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Debian's packages")


def lacking(world, library):
    """Our programs, as if built against a version that is not here. Gives its package."""
    world.bin = shutil.copytree(BIN, world.folder / "bin")
    program = world.bin / "context-mode"
    data = program.read_bytes()
    version = re.search(library.encode() + rb"\.so\.(\d+)", data)[1].decode()
    absent = "9" * len(version)
    program.write_bytes(data.replace(f"{library}.so.{version}".encode(),
                                     f"{library}.so.{absent}".encode()))
    return library + absent


@pytest.mark.parametrize("library, command", [
    ("libcurl", ["index", "http://127.0.0.1:1/"]),
    ("libgumbo", ["index", "a.html"]),
    ("libmicrohttpd", ["dashboard", "--no-open"]),
])
def test_the_feature_and_doctor_name_the_package(world, library, command):
    advice = f"apt install {lacking(world, library)}"
    (world.project / "a.html").write_text("<p>walrus")
    assert advice in world.cli(*command, status=1).err
    assert [check["level"] for check in world.records("doctor")
            if advice in check["detail"]] == ["WARN"]


def test_a_folder_is_indexed_without_its_html_and_says_why(world):
    advice = f"apt install {lacking(world, 'libgumbo')}"
    (world.project / "a.html").write_text("<p>walrus")
    (world.project / "b.md").write_text("penguin")
    assert advice in world.cli("index", ".").out
    assert world.search("penguin") and not world.search("walrus")
