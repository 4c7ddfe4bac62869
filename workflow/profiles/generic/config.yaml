# PYEDA_SCHEDULER=pbs snakemake --profile workflow/profiles/generic
# The schedulers' commands are in schedulers.sh.
executor: cluster-generic
cluster-generic-submit-cmd: submit
cluster-generic-status-cmd: status
cluster-generic-cancel-cmd: cancel
jobs: 200
cores: 8  # the most that one job, or one group of small jobs, asks of a node
retries: 3  # each attempt doubles the rule's memory and time
keep-going: true
latency-wait: 60  # a shared file system may show a node's files late
default-resources:  # for rules of your own that declare none
  mem_mb: 1000
  runtime: 60
