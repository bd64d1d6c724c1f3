"""Where a real host is told not to run us, no event arrives, and `install` says so."""
import importlib
import json
from dataclasses import replace

import pytest
from rig import Rig

OFF = {"disableAllHooks": True}


@pytest.mark.parametrize("module, switch", [
    ("claude_code", ["plugin", "disable", "context-mode@skills-dir"]),
    ("claude_code", (".claude/settings.json", OFF)),
    ("copilot_cli", ("project/.github/copilot/settings.json", OFF)),
    ("gemini_cli", ["extensions", "disable", "context-mode"]),
    ("gemini_cli", (".gemini/settings.json", {"hooksConfig": {"enabled": False}})),
    ("qwen_code", ["extensions", "disable", "context-mode"]),
    ("qwen_code", (".qwen/settings.json", OFF)),
    ("pi", (".pi/agent/settings.json", {"extensions": ["-extensions/context-mode.ts"]})),
    ("opencode", {"OPENCODE_PURE": "1"}),
    ("kilo", {"KILO_PURE": "1"}),
])
def test_a_host_that_is_switched_off_is_not_active(request, tmp_path, module, switch):
    rig = Rig(importlib.import_module(f"test_{module}").HOST, tmp_path)
    request.addfinalizer(rig.close)
    rig.write(".copilot/config.json", {"trustedFolders": [str(rig.project)]})
    assert "not active" not in rig.cli("install", rig.host.name)
    if isinstance(switch, list):
        host, rig.host = rig.host, replace(rig.host, args=[])
        rig.run(*switch)
        rig.host = host
    elif isinstance(switch, dict):
        rig.env.update(switch)
    else:
        path = rig.home / switch[0]
        rig.write(path, {**(json.loads(path.read_text()) if path.exists() else {}), **switch[1]})
    rig.prompt("Hello")
    assert not rig.log() and "not active" in rig.cli("install", rig.host.name)
