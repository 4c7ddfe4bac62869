import os
import subprocess
import sys

import pytest

from pyeda.cli import main


def test_the_folder_has_config_and_profiles_but_no_rules(tmp_path):
    folder = tmp_path / "new" / "study"
    assert main(["init", str(folder)]) == 0
    assert "include: SNAKEFILE" in (folder / "Snakefile").read_text()
    assert (folder / "config/quick.yaml").is_file()
    assert (folder / "profiles/default/config.yaml").is_file()
    assert os.access(folder / "workflow/profiles/generic/submit", os.X_OK)
    assert not list(folder.rglob("*.smk"))
    assert main(["init", str(folder)]) == 0


def test_an_edited_file_is_never_replaced(tmp_path, capsys):
    (tmp_path / "Snakefile").write_text("mine")
    assert main(["init", str(tmp_path)]) == 2
    assert "Snakefile" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["Snakefile"]
    assert (tmp_path / "Snakefile").read_text() == "mine"


def test_a_file_is_no_folder(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert main(["init", str(tmp_path / "file")]) == 2
    assert "Not a directory" in capsys.readouterr().err


@pytest.mark.unsanitized
def test_bare_snakemake_builds_both_papers_and_the_report(tmp_path):
    main(["init", str(tmp_path)])
    command = [sys.executable, "-m", "snakemake", "--dry-run", "--configfile", "config/quick.yaml"]
    plan = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    for output in ("ebna/figure9.png", "online/table1.csv", "report.html"):
        assert f"results/{output}" in plan
