# Snakemake reads this by itself, from beside the Snakefile. Clusters' are in workflow/profiles.
rerun-incomplete: true  # a killed run restarts without flags
scheduler: greedy  # the default starts an integer-programming solver between jobs
show-failed-logs: true
