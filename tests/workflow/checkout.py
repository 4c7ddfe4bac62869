"""A copy of the checkout that can be edited and built: `python -m tests.workflow.checkout TO`."""

import shutil
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
_NOT_SOURCE = shutil.ignore_patterns(".*", "__pycache__", "build", "dist", "results", "logs")


def copy_checkout(folder):
    """Its own environment borrows every package from this one, and has no pyeda built yet."""
    shutil.copytree(ROOT, folder, ignore=_NOT_SOURCE)
    venv.create(folder / ".venv", symlinks=True)
    (packages,) = folder.glob(".venv/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder


if __name__ == "__main__":
    copy_checkout(Path(sys.argv[1]))
