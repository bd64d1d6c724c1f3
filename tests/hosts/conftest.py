import pytest

pytest.register_assert_rewrite("rig")


@pytest.fixture
def rig(request, tmp_path):
    """A machine with the host that the test's file names in HOST. We are not yet installed."""
    from rig import Rig
    return Rig(request.module.HOST, tmp_path)
