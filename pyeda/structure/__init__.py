"""Learning structure: the learners, scores, constraints and score files."""

from pyeda.structure.budget import Progress
from pyeda.structure.learn import METHODS, learn_structure
from pyeda.structure.result import LearnedStructure
from pyeda.structure.scores import LocalScores, merge_scores, read_scores
from pyeda.structure.scoring import family_scores, local_scores, score_structure

__all__ = [
    "METHODS",
    "LearnedStructure",
    "LocalScores",
    "Progress",
    "family_scores",
    "learn_structure",
    "local_scores",
    "merge_scores",
    "read_scores",
    "score_structure",
]
