"""The paper's names, and the numbers that it published."""

LEARNERS = {"exact": "EBNA-Exact", "local": "EBNA-Local"}
FUNCTIONS = {
    "onemax": "OneMax",
    "checkerboard": "Checkerboard",
    "cuban5": "Cuban5",
    "fourpeaks": "FourPeaks",
    "f3deceptive": "f3deceptive",
}
# Table I: the mean and the standard deviation of the critical population.
TABLE_I = {
    ("cuban5", 13): {"exact": (118.40, 53.07), "local": (109.44, 57.26)},
    ("fourpeaks", 10): {"exact": (153.60, 52.26), "local": (215.04, 109.11)},
    ("fourpeaks", 12): {"exact": (209.92, 110.11), "local": (389.12, 249.19)},
    ("fourpeaks", 14): {"exact": (312.32, 133.64), "local": (604.16, 318.97)},
    ("f3deceptive", 9): {"exact": (135.68, 38.40), "local": (168.96, 60.94)},
    ("f3deceptive", 12): {"exact": (168.96, 60.94), "local": (261.12, 86.50)},
    ("f3deceptive", 15): {"exact": (220.16, 58.66), "local": (296.96, 95.79)},
}


def title(function: str, n: int) -> str:
    return f"{FUNCTIONS[function]}, n\u00a0=\u00a0{n}"  # spaces that do not break
