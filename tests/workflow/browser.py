"""A page as headless Chromium shows it: `python -m tests.workflow.browser REPORT`."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--allow-file-access-from-files",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
# The report allows no script, so the page that inspects it holds it in a frame.
_INSPECTOR = """<iframe src="report.html" width="1000" onload="
  const page = this.contentDocument;
  document.getElementById('seen').textContent = JSON.stringify({
    figures: [...page.images].map(image => ({
      name: image.parentNode.id, shown: image.naturalWidth > 0 && image.clientWidth > 0})),
    links: [...page.links].map(link => ({
      to: link.hash, found: page.getElementById(link.hash.slice(1)) !== null})),
    text: page.body.innerText})"></iframe><pre id="seen"></pre>"""


def open_alone(report):
    """The figures, links and text of the report, away from its folder and from any network."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        shutil.copy(report, Path(folder, "report.html"))
        (inspector := Path(folder, "inspector.html")).write_text(_INSPECTOR)
        command = [CHROMIUM, *_FLAGS, f"--user-data-dir={folder}/profile", "--dump-dom"]
        page = subprocess.run(
            [*command, inspector.as_uri()], capture_output=True, text=True, check=True, timeout=180
        ).stdout
    return json.loads(html.unescape(re.search(r'<pre id="seen">(.*)</pre>', page, re.S)[1]))


def check_report(report):
    seen = open_alone(report)
    assert seen["figures"], "the report has no figure"
    assert [figure for figure in seen["figures"] if not figure["shown"]] == []
    assert [link for link in seen["links"] if link["to"] and not link["found"]] == []
    return seen


if __name__ == "__main__":
    report = Path(sys.argv[1])
    names = {figure["name"] for figure in check_report(report)["figures"]}
    drawn = {f"{path.parent.name}-{path.stem}" for path in report.parent.glob("*/*.png")}
    assert drawn <= names, f"not in the report: {sorted(drawn - names)}"
    print(f"Chromium shows all {len(names)} figures.")
