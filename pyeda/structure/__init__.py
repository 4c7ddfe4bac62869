"""Learning structure: the learners, scores, constraints and score files."""

from typing import TYPE_CHECKING

from pyeda.lazy import lazy_names
from pyeda.structure.budget import Progress
from pyeda.structure.learn import METHODS, learn_structure
from pyeda.structure.result import LearnedStructure
from pyeda.structure.scores import LocalScores, merge_scores, read_scores

if TYPE_CHECKING:
    from pyeda.structure.bootstrap import arc_confidence
    from pyeda.structure.ranking import best_structures
    from pyeda.structure.scoring import family_scores, local_scores, score_structure
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "bootstrap": ["arc_confidence"],
            "ranking": ["best_structures"],
            "scoring": ["family_scores", "local_scores", "score_structure"],
        },
    )

__all__ = [
    "METHODS",
    "LearnedStructure",
    "LocalScores",
    "Progress",
    "arc_confidence",
    "best_structures",
    "family_scores",
    "learn_structure",
    "local_scores",
    "merge_scores",
    "read_scores",
    "score_structure",
]
