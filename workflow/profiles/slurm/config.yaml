# snakemake --profile workflow/profiles/slurm
executor: slurm
jobs: 200
cores: 8  # the most that one job, or one group of small jobs, asks of a node
retries: 3  # each attempt doubles the rule's memory and time
keep-going: true
latency-wait: 60  # a shared file system may show a node's files late
slurm-init-seconds-before-status-checks: 10

# Name these if your cluster has no defaults:
# default-resources:
#   slurm_account: my_account
#   slurm_partition: my_partition
