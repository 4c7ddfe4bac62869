"""EBNA with the most likely tree (Chow and Liu) as its network."""

import numpy as np

from pyeda.data import Table
from pyeda.eda.algorithms.fixed import FixedLearnerEBNA
from pyeda.eda.information import joint_entropies, mutual_information


def chow_liu_tree(table: Table, previous: np.ndarray) -> np.ndarray:
    """The spanning tree of the highest mutual information, grown from the first variable."""
    information = mutual_information(joint_entropies(table.codes, table.arities))
    parents = np.zeros_like(previous)
    outside = np.arange(len(parents)) > 0
    link, gain = np.zeros(len(parents), np.intp), information[0].copy()
    while outside.any():
        child = np.where(outside, gain, -np.inf).argmax()
        parents[child, link[child]], outside[child] = True, False
        closer = information[child] > gain
        link[closer], gain[closer] = child, information[child, closer]
    return parents


class ChowLiu(FixedLearnerEBNA):
    fixed_learner = staticmethod(chow_liu_tree)
