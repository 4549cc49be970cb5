"""The time and peak memory of one command."""

import subprocess
import sys
import time

UNEMBED = [sys.executable, "-c", "from unembed.cli import main; main()"]
# A child inherits its parent's peak memory, so a small process stands between.
_BETWEEN = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(*arguments):
    """Run `unembed` with these arguments. Return its seconds, its peak megabytes, and its standard error."""
    started = time.perf_counter()
    command = [sys.executable, "-S", "-c", _BETWEEN, *UNEMBED, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return time.perf_counter() - started, int(done.stdout) / (2**20 if sys.platform == "darwin" else 2**10), done.stderr
