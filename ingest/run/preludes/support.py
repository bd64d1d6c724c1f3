"""Runs a script so that it imports from the working folder, and its lines keep their numbers."""
import os
import sys

sys.stdout.reconfigure(line_buffering=True)
# A traceback starts in the script, not here.
sys.excepthook = lambda kind, error, trace, show=sys.excepthook: show(
    kind, error.with_traceback(trace.tb_next), trace.tb_next)
del sys.argv[0]
__file__ = sys.argv[0]
if "FILE_CONTENT_FROM" in os.environ:
    FILE_PATH = os.environ["FILE_PATH"]
    with open(os.environ["FILE_CONTENT_FROM"], encoding="utf-8", errors="replace", newline="") as _:
        FILE_CONTENT = _.read()
with open(__file__, "rb") as _:
    exec(compile(_.read(), __file__, "exec"))
