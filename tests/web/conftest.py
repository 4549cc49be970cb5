import re
import subprocess
import sys
import urllib.request

import pytest

SERVE = "from unembed.cli import main; main()"


@pytest.fixture(scope="package")
def address():
    """`unembed serve` on a free port."""
    command = [sys.executable, "-c", SERVE, "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = next(filter(None, (re.search(r"http://127\.0\.0\.1:\d+", line) for line in server.stderr)))[0]
            urllib.request.urlopen(found, timeout=60).close()
            yield found
        finally:
            server.kill()
