"""Runs a command, unless its -o outputs came from the same arguments, files and audio."""

import logging
import signal
import sys

from asrconf.errors import SOME_FAILED
from asrconf.research.steps import Steps

if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    # Unwinding on a kill ends the command too.
    for kill in (signal.SIGINT, signal.SIGTERM):
        signal.signal(kill, lambda number, _: sys.exit(128 + number))
    # Where only some items failed, the recipe goes on, and the step is tried again next time.
    sys.exit(Steps().run(sys.argv[1:]) not in (0, SOME_FAILED))
