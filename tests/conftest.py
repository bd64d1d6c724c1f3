"""Fixtures, and the closing line of a run."""
import pytest

from harness import World


@pytest.fixture
def world(tmp_path):
    """A scratch HOME with one git repository, in which the real programs run."""
    made = World(tmp_path)
    yield made
    made.close()


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and not hasattr(config, "workerinput"):
        passed, failed, errors, skipped = (
            len(reporter.stats.get(kind, [])) for kind in ("passed", "failed", "error", "skipped"))
        print(f"{passed} passed, {failed + errors} failed, {skipped} skipped")
