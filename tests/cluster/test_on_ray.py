"""Ray probes a public address to learn its own, so its checks run in a network namespace with nothing but loopback."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKS = Path(__file__).with_name("ray_checks.py")


def test_crawls_on_a_real_cluster(tmp_path):
    if importlib.util.find_spec("ray") is None:
        pytest.skip("the extra 'ray' is not installed")
    if shutil.which("unshare") is None:
        pytest.skip("Ray is tested only in a network namespace, and this system has no unshare")
    unshare = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
    attempt = subprocess.run([*unshare, "true"], capture_output=True, text=True)
    if attempt.returncode:
        pytest.skip(f"Ray is tested only in a network namespace, which cannot be made here: {attempt.stderr.strip()}")

    command = [sys.executable, "-m", "pytest", CHECKS, "-p", "no:cacheprovider", f"--basetemp={tmp_path / 'checks'}"]
    done = subprocess.run([*unshare, *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)

    assert done.returncode == 0, done.stdout
