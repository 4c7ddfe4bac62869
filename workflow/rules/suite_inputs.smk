# The suite's entries, and the checks that the schema cannot make.

from pyeda.study.suite.checks import mistakes_in_suite

# An entry that is null removes one of the package's own.
SUITE_PROBLEMS = {name: own for name, own in config["suite"]["problems"].items() if own}
SUITE_ALGORITHMS = {name: own for name, own in config["suite"]["algorithms"].items() if own}
SUITE_DESIGN = {
    key: value for key, value in config["suite"].items() if key not in ("problems", "algorithms")
}


def suite_runs_of(problem):
    return [f"results/suite/runs/{problem}/{name}.json" for name in SUITE_ALGORITHMS]


def suite_minutes(wildcards):
    """As if every run spent its budget, at a microsecond for each variable of a solution."""
    critical = SUITE_DESIGN["critical"]
    runs = SUITE_DESIGN["runs"] * (len(SUITE_DESIGN["populations"]) + 2)
    runs += 3 * critical["repeats"] * critical["successes"]
    variables = sum(SUITE_PROBLEMS[wildcards.problem]["sizes"])
    return runs * SUITE_DESIGN["max_evaluations"] * variables * 1e-6 / 60


if workflow.is_main_process:
    refuse_config(list(mistakes_in_suite(SUITE_PROBLEMS, SUITE_ALGORITHMS, SUITE_DESIGN)))
