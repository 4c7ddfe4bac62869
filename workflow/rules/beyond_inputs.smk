# The cases of each part of the `beyond` study, and the checks that the schema cannot make.

from pyeda.study.suite.checks import problem_mistakes

BEYOND = config["beyond"]
BEYOND_LISTS = {"scaling": "problems", "models": "problems", "fourpeaks": "readings"}
BEYOND_CASES = {
    part: {case["name"]: case for case in BEYOND[part][key]} for part, key in BEYOND_LISTS.items()
}


def beyond_settings(part, *keys):
    def case(wildcards):
        """Without the sizes, so that a new one re-runs no other."""
        return {
            key: own for key, own in BEYOND_CASES[part][wildcards.case].items() if key != "sizes"
        }

    return {"seed": config["seed"], "case": case} | {key: BEYOND[part][key] for key in keys}


def beyond_runs_of(part):
    return [
        f"results/beyond/{part}/{name}/{learner}{size}.json"
        for name, case in BEYOND_CASES[part].items()
        for learner in ("exact", "local")
        for size in ([f"-{n}" for n in sorted(case["sizes"])] if part == "scaling" else [""])
    ]


def beyond_trials(n):
    scaling = BEYOND["scaling"]
    return scaling["large"]["runs"] if n >= scaling["large"]["from"] else scaling["runs"]


def beyond_minutes(part, n):
    """An exact run takes some seconds at 40 variables, and twice as long with every five more."""
    return BEYOND[part]["runs"] * 0.2 * 2 ** (min(n, 70) / 5 - 8)


def beyond_mistakes():
    for part, key in BEYOND_LISTS.items():
        if len(BEYOND_CASES[part]) < len(BEYOND[part][key]):
            yield f"beyond.{part}.{key}: two have the same name"
        if BEYOND[part].get("start", 0) > BEYOND[part].get("max_evaluations", 0):
            yield f"beyond.{part}.start: exceeds max_evaluations"
    if workflow.is_main_process:
        for place, case in enumerate(BEYOND["scaling"]["problems"]):
            yield from problem_mistakes(f"beyond.scaling.problems[{place}]", case, case["sizes"])
        for place, case in enumerate(BEYOND["models"]["problems"]):
            key = f"beyond.models.problems[{place}]"
            yield from problem_mistakes(key, case, [case["n"]], needs="interactions")


refuse_config(list(beyond_mistakes()))
