"""The manual's links, and the files that it and the code name."""
import re

import pytest
from harness import TOP

PAGES = sorted([*TOP.glob("*.md"), *TOP.glob("docs/*.md")])
# The folders of C code.
LAYERS = sorted({header.parent for header in TOP.glob("*/*.h")})
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    targets = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))
    return [target for target in targets if "://" not in target]


def resolves(source, target):
    name, _, anchor = target.partition("#")
    path = source.parent / name if name else source
    return path.exists() and (not anchor or anchor in anchors(path))


@each_page
def test_every_relative_link_and_anchor_resolves(page):
    assert [target for target in links(page) if not resolves(page, target)] == []


@each_page
def test_every_source_file_that_a_page_names_exists(page):
    folders = "|".join([*(layer.name for layer in LAYERS), "bench", "tests"])
    named = re.findall(rf"`((?:{folders})/[a-z0-9_/]*\.(?:c|h|py|sql|ts|txt))[` ]", prose(page))
    assert [name for name in named if not (TOP / name).exists()] == []


def test_the_readme_links_to_every_page():
    linked = {TOP / target.partition("#")[0] for target in links(TOP / "README.md")}
    assert set(PAGES) - linked == {TOP / "README.md"}


def test_every_page_that_the_code_names_exists():
    files = [path for layer in LAYERS for path in layer.rglob("*") if path.is_file()]
    files += [TOP / "Makefile", *TOP.glob("mk/*.mk"), *TOP.glob("bench/*.py")]
    named = {(path, target) for path in files for target in re.findall(
        r"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", path.read_text(errors="replace"))}
    assert named
    assert [pair for pair in named if not resolves(TOP / "README.md", pair[1])] == []
