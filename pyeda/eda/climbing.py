"""Hill climbing of a whole population at once, one variable at a time."""

from collections.abc import Callable

import numpy as np


def climb(
    solutions: np.ndarray,
    values: np.ndarray,
    arities: np.ndarray,
    evaluate: Callable[[np.ndarray], np.ndarray],
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """Each solution takes every change that improves it, until none does.

    All take each step together, so that the objective gets batches.
    """
    solutions, values = solutions.copy(), values.copy()
    variables = np.arange(len(arities)).repeat(arities - 1)
    steps = np.concatenate([np.arange(1, arity) for arity in arities])
    moves = len(variables)
    if not moves:
        return solutions, values
    order = rng.permutation(moves)
    variables, steps = variables[order], steps[order]

    rows = np.arange(len(solutions))
    position = rng.integers(moves, size=len(rows))
    untried = np.full(len(rows), moves)
    while len(rows):
        position = (position + 1) % moves
        columns = variables[position]
        trials = solutions[rows]
        cells = (np.arange(len(rows)), columns)
        trials[cells] = (trials[cells] + steps[position]) % arities[columns]
        trial_values = evaluate(trials)
        better = trial_values > values[rows]
        solutions[rows[better]], values[rows[better]] = trials[better], trial_values[better]
        untried = np.where(better, moves, untried - 1)
        if not untried.all():
            going = untried > 0
            rows, position, untried = rows[going], position[going], untried[going]
    return solutions, values
