"""The `pathozero` command."""

import os
import signal
import sys

from . import _native


def main() -> int:
    """Run the command line, and return its exit status."""
    # Python's own handler would only take note, until the command had returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A Slurm task must run this script, and not the interpreter.
    os.environ["PATHOZERO_PROGRAM"] = os.path.abspath(sys.argv[0])
    return _native.command(sys.argv)
