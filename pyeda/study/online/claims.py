"""The paper's claims and our own, each as tests on the experiments' rows."""

import itertools

import numpy as np
import pandas as pd

from pyeda.study.claims import Claim
from pyeda.study.online import paper
from pyeda.study.online.results import example1, rule_label
from pyeda.study.statistics import Finding, fact, mean_of

ADEQUATE = 1.25  # times the least divergence that any tables of the network reach
SAME = 0.1  # of a logarithm: about a tenth
SETTLED = 0.02  # in probability
SMALL_RATE = 0.05
OURS = "this study"
_VOTING = "voting:rate="


def _wide(runs: pd.DataFrame, by: str, value: str = "from_truth") -> pd.DataFrame:
    """A row for each repeat, and a column for each value of `by`."""
    return runs.pivot_table(value, "repeat", by, sort=False)


def _at_end(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["cases"] == runs["cases"].max()]


def _lower(label: str, first: pd.Series, second: pd.Series) -> Finding:
    return mean_of(label, first - second, effect="paired difference in bits", below=0)


def _growth(runs: pd.DataFrame, value: str) -> list[Finding]:
    """By signs, as a per-row sum has outliers that would swamp a mean."""
    findings = []
    for name, own in runs.groupby("algorithm", sort=False):
        values = _wide(own, "cases", value)
        grew = values.iloc[:, -1] > values.iloc[:, 0]
        effect = "share of repeats with more on the largest base than on the smallest"
        findings.append(mean_of(str(name), grew, effect=effect, above=0.5))
    return findings


def _slowest_wins(runs: pd.DataFrame) -> list[Finding]:
    slowest, findings = str(runs["algorithm"].iloc[runs["rate"].argmin()]), []
    for size, own in runs.groupby("cases"):
        values = _wide(own, "algorithm", "divergence")
        for other in values.columns.drop(slowest):
            label = f"{slowest} minus {other}, {size} cases"
            findings.append(_lower(label, values[slowest], values[other]))
    return findings


def paper_claims(runs: pd.DataFrame, random: pd.DataFrame) -> list[Claim]:
    last = _at_end(runs)
    excess = [
        mean_of(str(name), own["divergence"] / own["least"], effect="Δ / least Δ", above=ADEQUATE)
        for name, own in last.groupby("algorithm", sort=False)
    ]
    value = example1().set_index("base")["divergence"]["10"]
    example = [fact("Example 1", value, effect="divergence in base 10", above=0.105, below=0.115)]
    slowest = f"The lowest rate, η = {runs['rate'].min():g}, gives the best result"
    published = [
        ("grows", "Δ grows with the number of cases.", _growth(runs, "divergence")),
        ("best_last", f"{slowest} on the largest base.", _slowest_wins(last)),
        (
            "best_early",
            f"{slowest} on the smaller bases too.",
            _slowest_wins(runs.drop(last.index)),
        ),
        ("inadequate", "No Voting EM converges adequately on these bases.", excess),
    ]
    per_row = "Summed over rows instead of distinct cases, equation 3 grows at every rate."
    return [
        Claim("example", "The divergence of Example 1 is 0.11.", example, "Section 2.3"),
        *(Claim(*claim, "Section 4") for claim in published),
        Claim("per_row", per_row, _growth(random, "per_row"), OURS),
    ]


def rule_claims(runs: pd.DataFrame) -> list[Claim]:
    last = _wide(_at_end(runs), "rule")
    rates = {rule: rule.removeprefix(_VOTING) for rule in last.columns if rule.startswith(_VOTING)}
    variables = len(paper.MEANINGS)
    plateaus = [
        mean_of(
            rule_label(str(rule)),
            last[rule] / paper.plateau(float(rate), variables),
            effect="divergence from the truth / closed form",
            above=0.8,
            below=1.25,
        )
        for rule, rate in rates.items()
        if 0 < float(rate) <= SMALL_RATE
    ]
    best = last[list(rates)].mean().nsmallest(1).index
    falling = [rule for rule in ("decaying", "adaptive", "counting") if rule in last]
    gains = [
        _lower(f"{rule_label(rule)} minus {rule_label(constant)}", last[rule], last[constant])
        for rule, constant in itertools.product(falling, best)
    ]
    return [
        Claim(
            "plateau", "A small constant rate levels off near nη / (2(2 − η)) nats.", plateaus, OURS
        ),
        Claim("falling", "In the end, a rate that falls beats the constant ones.", gains, OURS),
    ]


def start_claims(runs: pd.DataFrame) -> list[Claim]:
    early, late = [], []
    for rule, own in runs.groupby("rule", sort=False):
        label = rule_label(str(rule))
        first = _wide(own[own["cases"] == own["cases"].min()], "start")
        early.append(_lower(f"{label}: expert minus uniform", first["expert"], first["uniform"]))
        last = _wide(_at_end(own), "start")
        for start in ("expert", "random"):
            ratios, effect = np.log(last[start] / last["uniform"]), "ln(divergence / uniform's)"
            late.append(
                mean_of(f"{label}: {start}", ratios, effect=effect, above=-SAME, below=SAME)
            )
    return [
        Claim("expert", "An expert's start helps on the smallest base.", early, OURS),
        Claim("forgotten", "On the largest base the start no longer matters.", late, OURS),
    ]


def missing_claims(runs: pd.DataFrame, bias: pd.DataFrame) -> list[Claim]:
    joint = bias[bias["form"] == "joint"]
    settled = [
        mean_of(f"P(B | A = {a})", joint[f"given_{a}"], above=p - SETTLED, below=p + SETTLED)
        for a, p in enumerate((0.1, 0.9))
    ]
    worst = _wide(runs[runs["missing"] == runs["missing"].max()], "rule")
    others = worst.columns.drop("batch") if "batch" in worst else worst.columns[:0]
    yardstick = [
        _lower(f"batch EM minus {rule_label(rule)}", worst["batch"], worst[rule]) for rule in others
    ]
    return [
        Claim("unbiased", "With A missing, Voting EM still settles at (0.1, 0.9).", settled, OURS),
        Claim("yardstick", "With the most cells missing, batch EM is closest.", yardstick, OURS),
    ]


def interval_claims(runs: pd.DataFrame) -> list[Claim]:
    findings = []
    for share, own in runs.groupby("missing"):
        widths = _wide(own, "cases", "width")
        kept, effect = widths.iloc[:, -1] / widths.iloc[:, -2], "last width / the one before"
        low, high = (-np.inf, 1 - SAME) if share == 0 else (1 - SAME, np.inf)
        findings.append(mean_of(f"{share:.0%} missing", kept, effect=effect, above=low, below=high))
    statement = "The intervals keep narrowing on complete cases, and stop on incomplete ones."
    return [Claim("narrowing", statement, findings, OURS)]


def drift_claims(runs: pd.DataFrame) -> list[Claim]:
    findings = []
    for course, own in runs[runs["cases"] > runs["cases"].max() / 2].groupby("drift"):
        means = _wide(own, "rule")
        for rule in ("counting:forgetting=0.01", "voting:rate=0.01", "adaptive"):
            if {rule, "counting"} <= set(means):
                label = f"{course}: {rule_label(rule)} minus counting"
                findings.append(_lower(label, means[rule], means["counting"]))
    statement = "Once the distribution has moved, rules that forget beat plain counting."
    return [Claim("forgetting", statement, findings, OURS)]
