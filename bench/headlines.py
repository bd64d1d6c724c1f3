"""The rows that a user would decide by, which docs/performance.md shows."""
from dataclasses import replace
from fnmatch import fnmatchcase

from report import Section

# For each table: a part, a pattern for the name of one of its rows, and what the page calls that.
TABLES = {
    "While the agent works": [
        ("hooks", "`ctx-guard`", "The hook before a tool call"),
        ("hooks", "`ctx-capture`, 1 KB", "The hook after it, with 1 KB of output"),
        ("hooks", "`ctx-capture`, 64 KB", "With 64 KB"),
        ("hooks", "*64 KB, whose exit code is hidden", "With a real failed CI log of 64 KB"),
        ("hooks", "`ctx-capture`, 1 MB", "With 1 MB"),
        ("hooks", "`ctx-brief`, a new session", "The hook at a session's start"),
        ("hooks", "`ctx-brief`, after compaction", "The hook after a compaction"),
        ("hooks", "`ctx-prune`, *, pruned", "Pruning 1,000 results of 4 MB in all"),
        ("server", "Server start, *", "Starting the MCP server"),
        ("server", "Idle memory, *", "Its memory when idle"),
        ("server", "`ctx_execute` of `echo`", "`ctx_execute` of `echo`"),
        ("search", "`ctx_index`, * files", "`ctx_index` of 20 MB in many files"),
        ("search", "Disk, * files", "The disk that they take"),
        ("search", "`ctx_search`, * files", "`ctx_search` in them"),
    ],
    "As a project grows": [
        ("large", "`ctx_search`, three words", "`ctx_search` in 500 MB of outputs"),
        ("large", "`ctx_read`, 50 lines *", "`ctx_read` of 50 lines in 100 MB"),
        ("large", "*purge`, a session with 1 MB", "Purging a session beside 500 MB"),
        ("events", "* word with `--after 300d`", "At a million events: `search --after`"),
        ("events", "* word with `--sort timeline`", "There, `search --sort timeline`"),
        ("events", "*`log --file *`, first after *", "There, `log --file`"),
        ("events", "*`why *`, first after *", "There, `why`"),
        ("events", "*`stats`, first after *", "There, `stats`"),
        ("events", "*`search` with a `--source` that *", "There, a `--source` that nothing has"),
        ("projects", "`context-mode search --scope all`", "A search of 200 projects"),
        ("transfer", "`import`, real sessions", "Importing past sessions"),
        ("transfer", "The log of real sessions on disk", "The log on disk, with its search index"),
    ],
}


def choose(parts: dict[str, Section]) -> list[Section]:
    """Fails if a row was not measured, as without the public data."""
    tables = []
    for title, wanted in TABLES.items():
        tables.append(Section(title))
        for part, pattern, name in wanted:
            found = [row for row in parts[part].rows if fnmatchcase(row.name, pattern)]
            if len(found) != 1:
                raise LookupError(f"the part {part} has {len(found)} rows like {pattern}")
            tables[-1].rows.append(replace(found[0], name=name, verdicts=[]))
    return tables
