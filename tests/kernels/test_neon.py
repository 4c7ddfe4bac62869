"""Where the machine is not Arm, the NEON kernels are cross-compiled and run under emulation."""

import shutil
import subprocess
from pathlib import Path

import pytest

from pyeda._native.library import lib

ROOT = Path(__file__).parents[2]
CROSS_COMPILER, EMULATOR = "aarch64-linux-gnu-gcc", "qemu-aarch64"
FLAGS = ["-std=gnu11", "-O1", "-ffp-contract=off", "-Wall", "-Wextra", "-Wshadow", "-Werror"]


def build(compiler, program, *options):
    sources = [Path(__file__).with_name("transcript.c"), *(ROOT / "csrc").rglob("*.c")]
    command = [compiler, *FLAGS, *options, "-I", ROOT / "csrc", *sources, "-o", program]
    subprocess.run([*command, "-pthread", "-lm"], check=True)
    return program


def transcript(*command, kernel):
    return subprocess.check_output([*command, str(kernel)], text=True).splitlines()


@pytest.mark.unsanitized
@pytest.mark.skipif(
    not (shutil.which(CROSS_COMPILER) and shutil.which(EMULATOR)),
    reason=f"needs {CROSS_COMPILER} and {EMULATOR}",
)
def test_neon_gives_the_bits_of_this_machine(tmp_path):
    # LeakSanitizer cannot run inside Python, so this program is also the check for leaks.
    native = build("cc", tmp_path / "native", "-O0", "-fsanitize=leak")
    arm = build(CROSS_COMPILER, tmp_path / "arm", "-static")
    expected = transcript(native, kernel=lib.PYEDA_KERNEL_PORTABLE)
    assert {line.split()[0] for line in expected} == {"set", "network", "greedy"}
    assert transcript(EMULATOR, arm, kernel=lib.PYEDA_KERNEL_NEON) == expected
