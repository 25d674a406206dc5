"""Python loads this into every process of a test's site, to bring about what no real file could.

Opening poison.wav from the package `analysis` kills the process, as a fault in a decoder would.
While the folder TEST_STALL has a file named like one of the POINTS, a process that gets there
writes its id in that file and waits, so that a test can kill it at that very point.
"""

import os
import signal
import sys
import time
from pathlib import Path

# The end of the name of a file that is opened, and the source file from which that was reached.
POINTS = {"intake": ("stall.wav", "intake.py"), "training": (".json", "records.py")}


def _called_from(part):
    frame = sys._getframe()
    while frame and part not in Path(frame.f_code.co_filename).parts:
        frame = frame.f_back
    return frame is not None


def _on(event, arguments):
    if event != "open" or not str(arguments[0]).endswith((".wav", ".json")):
        return
    name, sign = str(arguments[0]), Path(os.environ["TEST_STALL"])
    if name.endswith("poison.wav") and _called_from("analysis"):
        os.kill(os.getpid(), signal.SIGKILL)
    for point, (ending, source) in POINTS.items():
        if (sign / point).exists() and name.endswith(ending) and _called_from(source):
            (sign / point).write_text(str(os.getpid()))
            while (sign / point).exists():
                time.sleep(0.05)


sys.addaudithook(_on)
