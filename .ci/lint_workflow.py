"""Fail on whatever `snakemake --lint` finds, but for one piece of advice.

It wants a Conda environment or a container for each rule. Every job here runs the pyeda that is
installed beside Snakemake, whose versions pins.txt fixes; another environment would hide it.
"""

import re
import subprocess
import sys

EXPECTED = "Specify a conda environment or container for each rule."

done = subprocess.run(["snakemake", "--lint"], capture_output=True, text=True)
lints = re.findall(r"^ +\* (.*):$", done.stderr, re.MULTILINE)
if done.returncode and set(lints) != {EXPECTED}:
    others = re.sub(rf" +\* {EXPECTED}:\n(?:      .+\n)+", "", done.stderr)
    sys.exit(re.sub(r"Lints for .*\n\n", "", others))
