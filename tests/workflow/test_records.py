import os
import shutil
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from pyeda.study.flow import digests, job, records
from pyeda.study.home import PACKAGE

FIXTURE = Path(__file__).with_name("record-1.jsonl")
CALLS = []


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(job, "_files_used", set())
    CALLS.clear()


@pytest.mark.parametrize(
    ("meaning", "source", "same", "different"),
    [
        (
            digests.python_meaning,
            b"def f(x):\n    return x + '#'",
            b'"""New."""\ndef f(\n x,\n):\n  """Doc."""\n  return (x + "#")  # why',
            b"def f(x):\n    return x + '# '",
        ),
        (
            digests.c_meaning,
            b'char q = \'"\';\nchar *s = "// a";\n',
            b'/* "it\'s\n */\n  char q = \'"\'; // "\n\nchar *s = "// a"; /* b */',
            b'char q = \'"\';\nchar *s = "// b";\n',
        ),
        (digests.c_meaning, b"#define A\nB", b"#define A // why\nB", b"#define A B"),
    ],
)
def test_comments_do_not_count_and_code_does(meaning, source, same, different):
    assert meaning(source) == meaning(same) != meaning(different)


def test_a_module_depends_on_the_c_that_it_reaches():
    areas = digests.c_dependencies([PACKAGE / "_native" / "scoring.py"])
    assert {"c:scoring", "c:counting", "c:core"} <= areas
    assert "c:online" not in areas
    assert digests.c_dependencies([PACKAGE / "files.py"]) == set()


def square(number):
    CALLS.append(number)
    job.uses("mine.py")
    return number * number


def new_job():
    digests.current_digest.cache_clear()
    params = [{"job": "squares", "stamp": records.stamp_for("squares")}]
    fields = dict.fromkeys(["input", "output", "wildcards", "threads"])
    job._files_used.clear()
    return job.Job(SimpleNamespace(**fields, resources={}, params=params))


def run_squares(*numbers):
    present = new_job()
    assert [present.remember(square, number) for number in numbers] == [n * n for n in numbers]
    present.save_record()


def test_values_are_kept_until_their_code_changes():
    Path("mine.py").write_text("a = 1")
    run_squares(1, 2)
    run_squares(2, 3)
    run_squares(1)  # computes nothing, and must still depend on the file
    assert CALLS == [1, 2, 3]
    Path("mine.py").write_text("a = 2")
    run_squares(1)
    Path("mine.py").write_text("a = 1")
    run_squares(1)
    assert CALLS == [1, 2, 3, 1, 1]


def test_a_file_edited_while_its_job_runs_is_not_trusted():
    Path("mine.py").write_text("a = 1")
    present = new_job()
    present.remember(square, 1)
    os.utime("mine.py", (time.time() + 1,) * 2)
    present.save_record()
    run_squares(1)
    assert CALLS == [1, 1]


def test_a_killed_job_resumes_from_its_checkpoint(monkeypatch):
    monkeypatch.setattr(job, "CHECKPOINT_SECONDS", -1)
    new_job().remember(square, 1)
    run_squares(1, 2)
    assert CALLS == [1, 2]


def test_format_1_is_read_and_a_damaged_record_is_not():
    records.FOLDER.mkdir(parents=True)
    path = shutil.copy(FIXTURE, records.record_path("old"))
    expected = records.Record("5ca1ab1e", {"file:mine.py": "absent"}, {"0123": "[1, 2]"})
    assert records.read_record("old", with_kept=True) == expected
    path.write_bytes(FIXTURE.read_bytes()[:-5])
    assert records.read_record("old", with_kept=True) is None
