"""Plain runs, one after another, until one finds the optimum."""

import itertools

from pyeda.study.experiments import Limits, Pairing, Row, one_run
from pyeda.study.seeds import seed_for


def restarted_run(
    pairing: Pairing, population: int, seed: int, limits: Limits, growth: int = 1
) -> Row:
    """All the runs share the budget, and each has `growth` times the last one's population."""
    spent, trace = 0, list[list[float]]()
    for restart in itertools.count():
        left = (limits.max_evaluations or 0) - spent
        run = one_run(
            pairing, population, seed_for(seed, restart), limits._replace(max_evaluations=left)
        )
        for evaluations, value in run["trace"]:
            if not trace or value > trace[-1][1]:
                trace.append([spent + evaluations, value])
        spent += run["evaluations"]
        if run["solved"] or not run["evaluations"]:  # none: its first population did not fit
            break
        population *= growth
    return {"solved": run["solved"], "evaluations": spent, "restarts": restart, "trace": trace}
