# The papers at full size. workflow/schemas says what each key may hold.
seed: 2007

# ---- Exact learning in EBNA ----

# ---- Online parameter learning ----

# ---- Structure learners compared ----

# ---- Beyond the EBNA paper ----

# ---- Speed and memory beside the peers ----
