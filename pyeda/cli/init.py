"""Create a folder in which `snakemake` runs the studies, with no clone of the project.

The folder gets the config and the cluster profiles, which are yours to edit. The rules stay in the
installed package.
"""

import argparse
from pathlib import Path

SNAKEFILE = """\
# pyeda's studies. Your own rules may follow.
from pyeda.study.home import SNAKEFILE


include: SNAKEFILE


# An included file's default target does not count.
rule papers:
    default_target: True
    input:
        rules.all.input,
"""
COPIED = ("config", "profiles", "workflow/profiles")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="created if need be")


def _contents() -> dict[Path, bytes]:
    from pyeda.study.home import HOME

    files = (path for name in COPIED for path in sorted((HOME / name).rglob("*")))
    copies = {path.relative_to(HOME): path.read_bytes() for path in files if path.is_file()}
    return {**copies, Path("Snakefile"): SNAKEFILE.encode()}


def run(arguments: argparse.Namespace) -> None:
    import shlex

    from pyeda.files import atomic_path

    folder = arguments.folder
    contents = {folder / name: content for name, content in _contents().items()}
    others = [
        str(path)
        for path, content in contents.items()
        if path.exists() and path.read_bytes() != content
    ]
    if others:
        raise ValueError(f"nothing was written, as it would replace {', '.join(others)}")
    for path, content in contents.items():
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            with atomic_path(path) as draft:
                draft.write_bytes(content)
            if content.startswith(b"#!"):
                path.chmod(path.stat().st_mode | 0o111)
    print(f"cd {shlex.quote(str(folder))}")
    print("snakemake figure1    # one figure, in results/ebna")
    print("snakemake            # both papers, and results/report.html")
