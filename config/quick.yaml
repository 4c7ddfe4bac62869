# Every rule in little time: snakemake --configfile config/quick.yaml
# Keys that are not here keep their values from config.yaml.
seed: 2007

# ---- Exact learning in EBNA ----

# ---- Online parameter learning ----

# ---- Structure learners compared ----

# ---- Beyond the EBNA paper ----

# ---- Speed and memory beside the peers ----
