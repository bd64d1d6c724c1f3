"""Real text to measure with: the system's headers and docs, and queries drawn from them."""
import functools
import gzip
import itertools
import random
import re
from pathlib import Path
from typing import Callable, Iterator

from workbench import MB

SOURCES = [("/usr/include", "*.h"), ("/usr/share/doc", "*.md"), ("/usr/share/doc", "*.md.gz"),
           ("/usr/share/doc", "*.txt"), ("/usr/share/doc", "*.txt.gz")]
# Larger files are generated tables, and one of them would be most of a small sample.
LARGEST = MB // 2
SUFFIXES = [".h", ".md", ".txt"]


@functools.cache
def paths() -> list[Path]:
    found = sorted(path for folder, pattern in SOURCES for path in Path(folder).rglob(pattern)
                   if path.is_file() and not path.is_symlink())
    random.Random(1).shuffle(found)
    return found


def files() -> Iterator[tuple[str, bytes]]:
    """Suffixes and texts without end: when they come again, each line has the lap's number."""
    for lap in itertools.count():
        for path in paths():
            text = path.read_bytes()
            if path.suffix == ".gz":
                text, path = gzip.decompress(text), path.with_suffix("")
            if 0 < len(text) <= LARGEST and b"\0" not in text:
                yield path.suffix, text.replace(b"\n", b" %d\n" % lap) if lap else text


def take(source: Iterator[tuple[str, bytes]], size: int) -> Iterator[tuple[str, bytes]]:
    """The next files of `source`, with `size` bytes in all."""
    while size > 0:
        suffix, text = next(source)
        yield suffix, text[:size]
        size -= len(text)


def text(size: int, source: Iterator[tuple[str, bytes]] | None = None) -> bytes:
    return b"".join(part for _, part in take(source or files(), size))


def build_log(size: int) -> str:
    """Compiler output that quotes real code, so that it compresses like the real thing."""
    lines = text(size).decode(errors="replace").splitlines()
    return "".join(f"cc -O2 -c src/unit{n}.c\n" if n % 4 == 0 else f"{n:5} | {line}\n"
                   for n, line in enumerate(lines))[:size]


def sample_lines(source: bytes, count: int) -> list[list[str]]:
    """The words of lines taken at random, so that common words are common among them."""
    dice = random.Random(1)
    lines: list[list[str]] = []
    while len(lines) < count:
        start = source.find(b"\n", dice.randrange(len(source))) + 1
        line = source[start:start + 200].partition(b"\n")[0].decode(errors="replace")
        words = re.findall(r"[A-Za-z_]\w{2,}", line)
        lines += [words] if len(words) >= 3 else []
    return lines


def mistype(words: list[str]) -> str:
    word = max(words[1:], key=len)
    return f"{words[0]} {word[:2]}q{word[2:]}"


QUERIES: dict[str, Callable[[list[str]], str]] = {
    "one word": lambda words: words[1],
    "three words": lambda words: " ".join(words[:3]),
    "a whole line": " ".join,
    "common words": lambda words: "return the value of this type if not null",
    "a typo": mistype,
    "a phrase": lambda words: f'"{words[0]} {words[1]}"',
}


def mixed_queries(lines: list[list[str]]) -> list[str]:
    return [make(words) for words, make in zip(lines, itertools.cycle(QUERIES.values()))]
