"""Local scores as something to keep, share and merge."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from pyeda._native.scoring import Constraints, ParentSets
from pyeda.data import Label
from pyeda.data.labels import shortened
from pyeda.structure.constraints import UNCONSTRAINED
from pyeda.structure.lists import united
from pyeda.structure.problem import PRIOR_SCORES, Problem

MOST_SHARDS = 1 << 16


@dataclass(frozen=True, eq=False, repr=False)
class LocalScores:
    """For each variable, the parent sets that an optimal network may need, with their scores.

    Scores are in fixed point: natural logarithms times 2**shift. A .jkl file does not say where its
    scores come from, so for it the fields after `shift` keep their defaults.
    """

    names: tuple[Label, ...]
    lists: ParentSets
    shift: int
    score: str | None = None
    ess: float | None = None
    rows: int | None = None
    constraints: Constraints = UNCONSTRAINED
    key: str | None = None
    shard: int = 0
    shards: int = 1

    @classmethod
    def of(
        cls, problem: Problem, key: str, lists: ParentSets, shift: int, shard: int, shards: int
    ) -> LocalScores:
        table, score, ess, constraints = problem
        prior = ess if score in PRIOR_SCORES else None
        return cls(
            table.names, lists, shift, score, prior, table.rows, constraints, key, shard, shards
        )

    def require_whole(self) -> None:
        if self.shards > 1:
            raise ValueError(
                f"these scores are only shard {self.shard + 1} of {self.shards}: "
                "merge all the shards first (`pyeda scores --merge`)"
            )

    def write(self, path: str | os.PathLike[str]) -> None:
        """As .jkl if the name ends so, and else as a score file."""
        from pyeda.structure import jkl, score_file

        (jkl if jkl.has_suffix(path) else score_file).write(self, path)

    def __len__(self) -> int:
        return len(self.lists.scores)

    def __repr__(self) -> str:
        return f"<LocalScores of {len(self.names)} variables and {len(self):,} parent sets>"


def holds_scores(path: str | os.PathLike[str]) -> bool:
    """Whether a file has local scores in it, and not cases."""
    from pyeda.structure import jkl, score_file

    return jkl.has_suffix(path) or score_file.recognises(path)


def read_scores(path: str | os.PathLike[str]) -> LocalScores:
    """Read a score file or a .jkl file."""
    from pyeda.structure import jkl, score_file

    return (jkl if jkl.has_suffix(path) else score_file).read(path)


def merge_scores(shards: Iterable[LocalScores | str | os.PathLike[str]]) -> LocalScores:
    """The whole, from every shard of one problem in any order. Files are read one at a time."""
    whole: LocalScores | None = None
    seen: set[int] = set()
    for source in shards:
        part = source if isinstance(source, LocalScores) else read_scores(source)
        name = f"shard {part.shard + 1}" if part is source else str(source)
        if whole is not None and (part.key is None or _origin(part) != _origin(whole)):
            raise ValueError(
                f"{name} does not belong with the shards before it: "
                "the data, score, constraints, number of shards or version of pyeda differ"
            )
        if part.shard in seen:
            raise ValueError(f"shard {part.shard + 1} of {part.shards} is given twice")
        seen.add(part.shard)
        whole = part if whole is None else replace(whole, lists=united([whole.lists, part.lists]))
    if whole is None:
        raise ValueError("there are no shards to merge")
    if absent := [str(shard + 1) for shard in range(whole.shards) if shard not in seen]:
        raise ValueError(f"of {whole.shards} shards, these are missing: {shortened(absent)}")
    return replace(whole, shard=0, shards=1)


def _origin(scores: LocalScores) -> tuple[object, ...]:
    return scores.key, scores.shift, scores.shards, scores.names
