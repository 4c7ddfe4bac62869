"""Running studies under Snakemake: config, jobs, and knowing when a result is stale."""
