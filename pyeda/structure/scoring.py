"""The score of a given structure, and the local scores of a table."""

import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyeda._native.scoring import pack_sets
from pyeda.data import Data, Label, encode
from pyeda.network import Network
from pyeda.structure.budget import Budget, Progress
from pyeda.structure.checks import check_cache, whole_number
from pyeda.structure.constraints import Arcs, arc_matrix, check_network
from pyeda.structure.listing import list_parent_sets
from pyeda.structure.request import open_problem
from pyeda.structure.scores import MOST_SHARDS, LocalScores


def score_structure(
    data: Data, arcs: Arcs | Network, score: str = "bic", ess: float = 1.0, **reading: Any
) -> float:
    """The score of a network with these (parent, child) arcs: a natural logarithm.

    A `Network` also brings its variables and their states. `reading` takes `weights`, `missing`,
    `bins` and `ignore`, as `learn_structure` does.
    """
    return math.fsum(family_scores(data, arcs, score, ess, **reading).values())


def family_scores(
    data: Data, arcs: Arcs | Network, score: str = "bic", ess: float = 1.0, **reading: Any
) -> dict[Label, float]:
    """Each variable's share of `score_structure`."""
    if isinstance(arcs, Network):
        reading["missing"] = reading.get("missing") or "error"
        data, arcs, reading = encode(data, arcs.layout.domains, **reading), arcs.parent_matrix, {}
    problem = open_problem(data, "scoring a structure", score=score, ess=ess, **reading)
    names = problem.table.names
    matrix = arc_matrix(names, arcs, "given")
    check_network(names, matrix, "given")
    scorer = problem.scorer(Budget())
    sets = pack_sets(matrix)
    return {name: scorer.family_nats(child, sets[child]) for child, name in enumerate(names)}


def local_scores(
    data: Data,
    score: str = "bic",
    *,
    shard: int = 0,
    shards: int = 1,
    threads: int | None = None,
    memory: int | str | None = None,
    cache: str | os.PathLike[str] | None = None,
    progress: Callable[[Progress], None] | None = None,
    **options: Any,
) -> LocalScores:
    """Score every parent set that an optimal network may need. `learn_structure` takes the result.

    `options` are the score's, the constraints and how to read the table, as in `learn_structure`.
    Separate jobs can each compute a `shard`, from 0 to `shards` - 1, for `merge_scores` to join.
    """
    if not whole_number(shard, "shard") < whole_number(shards, "shards", 1) <= MOST_SHARDS:
        raise ValueError(f"shard must be below shards, and that at most {MOST_SHARDS:,}")
    check_cache(cache)
    budget = Budget(threads, memory, None, progress)
    problem = open_problem(data, "computing local scores", score=score, **options)
    problem.refuse_if_hopeless(shards)
    scorer = problem.scorer(budget)
    budget.shift = scorer.shift
    budget.begin("scoring")
    if shards == 1:
        lists = list_parent_sets(problem, scorer, budget, cache)
    elif cache is None:
        lists = scorer.parent_sets(problem.constraints, budget, shard, shards)
    else:
        from pyeda.structure.cache import ScoreCache

        lists = ScoreCache(Path(cache), problem, scorer, budget).shard(shard, shards)
    budget.raise_pending()
    if lists.unscored is not None:
        raise MemoryError(
            "the parent sets do not fit in the memory limit: raise it, or limit the parents"
        )
    return LocalScores.of(problem, problem.key(), lists, scorer.shift, int(shard), int(shards))
