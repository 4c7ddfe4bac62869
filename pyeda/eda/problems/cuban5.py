"""Cuban5 (Echegoyen, Lozano, Santana and Larrañaga 2007, eqs. 7 and 8).

Blocks of five bits start at 0, 4, 8, … and alternate cuban1, cuban2, …, cuban1, so n = 8m + 5.
"""

from itertools import product

from pyeda.eda.additive import Additive
from pyeda.eda.objective import Problem

THOUSANDTHS = (595, 200, 595, 100, 1000, 50, 90, 150)


def cuban1(x1: int, x2: int, x3: int, x4: int, x5: int) -> int:
    return 4 * THOUSANDTHS[4 * x1 + 2 * x2 + x3] if (x2, x3) == (x4, x5) else 0


def cuban2(*x: int) -> int:
    if x[4] == 0:
        return 1000 * sum(x)
    return 1000 * (sum(x) - 2) if x[0] == 1 else 0


def make(n: int) -> Problem:
    if n % 8 != 5:
        raise ValueError(f"n must be one of 5, 13, 21, … (8m + 5), not {n}")
    tables = [[block(*x) for x in product((0, 1), repeat=5)] for block in (cuban1, cuban2)]
    scopes = [range(start, start + 5) for start in range(0, n - 4, 4)]
    return Additive(scopes, [tables[block % 2] for block in range(len(scopes))], 1000).problem(n)
