from contextlib import closing

import pytest

pytest.register_assert_rewrite("rig", "scenes", "opencode_scenes", "opencode_pruning", "pi_scenes")


@pytest.fixture
def rig(request, tmp_path):
    """A machine with the host that the test's file names in HOST. We are not yet installed."""
    from rig import Rig
    with closing(Rig(request.module.HOST, tmp_path)) as made:
        yield made


@pytest.fixture
def ready(rig):
    """The same once we are. No hook may log a fault."""
    rig.install()
    yield rig
    errors = rig.home / ".context-mode/hook-errors.log"
    assert not errors.exists(), errors.read_text()
