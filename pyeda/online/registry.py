"""Rules by name, as the command line and the workflow's config write them."""

import functools
import inspect
import re
from pathlib import Path
from typing import Any

from pyeda.online.batch import BatchEM
from pyeda.online.intervals import ImpreciseDirichlet
from pyeda.online.learner import Learner
from pyeda.online.rules import AdaptiveEM, BayesianCounting, DecayingEM, VotingEM
from pyeda.user_code import load_name

RULES: dict[str, type[Learner]] = {
    "voting": VotingEM,
    "decaying": DecayingEM,
    "adaptive": AdaptiveEM,
    "counting": BayesianCounting,
    "batch": BatchEM,
    "intervals": ImpreciseDirichlet,
}
_RULE = re.compile(r"(?:(?P<file>.+\.py):)?(?P<name>\w+)(?::(?P<settings>.+))?")


def parse_rule(text: str, **more: float) -> functools.partial[Learner]:
    """From `NAME` or `FILE.py:CLASS`, perhaps followed by `:SETTING=NUMBER,SETTING=NUMBER`."""
    match = _RULE.fullmatch(text)
    if match is None or not (match["file"] or match["name"] in RULES):
        raise ValueError(f"{text!r} is no rule; use FILE.py:CLASS or one of {', '.join(RULES)}")
    rule = _user_rule(Path(match["file"]), match["name"]) if match["file"] else RULES[match["name"]]
    settings = dict(map(_setting, match["settings"].split(","))) if match["settings"] else {}
    if twice := settings.keys() & more.keys():
        raise ValueError(f"`{twice.pop()}` is given twice")
    signature = inspect.signature(rule)
    try:
        signature.bind(None, **settings, **more)
    except TypeError as error:
        known = ", ".join(list(signature.parameters)[1:])
        raise ValueError(f"the rule {match['name']} {error}; its settings are: {known}") from None
    keywords: dict[str, Any] = settings | more
    return functools.partial(rule, **keywords)


def _setting(text: str) -> tuple[str, float]:
    name, _, value = (part.strip() for part in text.partition("="))
    try:
        return name, int(value) if value.isdigit() else float(value)
    except ValueError:
        raise ValueError(f"a rule's setting is NAME=NUMBER, not {text!r}") from None


def _user_rule(path: Path, name: str) -> type[Learner]:
    rule = load_name(path, name)
    if not (isinstance(rule, type) and issubclass(rule, Learner)):
        raise ValueError(f"{path} has no subclass of pyeda.online.Learner named {name}")
    return rule
