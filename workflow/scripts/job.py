from pyeda.study.flow.job import run

run(snakemake)  # noqa: F821
