import math

import pandas as pd
import pytest

from pyeda import VotingEM
from pyeda.study.claims import judge
from pyeda.study.online import claims, experiments, paper, settings


def test_the_network_is_the_papers():
    network = paper.periodontology()
    assert (len(network.variables), len(network.arcs)) == (7, 9)
    assert len(network.probabilities) // 2 == 20


def test_the_formula_gives_the_published_sample_complexity():
    assert paper.sample_complexity(error=12, failure=0.05, variables=7, parents=2) == 4828


def test_the_per_row_sum_has_a_term_for_each_row():
    row = experiments.paper(5, [0.3], [50, 200])[1]
    truth = paper.periodontology()
    base = truth.sample(200, seed=5)
    model = VotingEM(truth.uniform(), 0.3).update(base).network
    shares = base.groupby(list(base), observed=True)["O"].transform("size") / 200
    terms = pd.Series(
        [f * (math.log(f) - model.log_likelihood(base.iloc[[at]])) for at, f in enumerate(shares)]
    )
    assert row["per_row"] == pytest.approx(terms.sum() / math.log(2))
    assert row["divergence"] == pytest.approx(terms[~base.duplicated()].sum() / math.log(2))


def test_the_conditional_step_is_biased_and_ours_is_not():
    joint, conditional = experiments.bias(1, rate=0.0005, cases=25_000)
    assert (joint["given_0"], joint["given_1"]) == pytest.approx((0.1, 0.9), abs=0.02)
    assert (conditional["given_0"], conditional["given_1"]) == pytest.approx(
        (0.233, 0.767), abs=0.02
    )


@pytest.mark.parametrize(
    ("column", "verdict"), [("divergence", "does not hold"), ("cases", "holds")]
)
def test_a_verdict_follows_the_rows(column, verdict):
    rows = [
        row | {"repeat": seed, "algorithm": str(row["rate"])}
        for seed in range(30)
        for row in experiments.paper(seed, [0.01, 0.02], [100, 1000])
    ]
    runs = pd.DataFrame(rows).query("tables == 'ours'")
    runs = runs.assign(divergence=runs[column])
    judged = judge(claims.paper_claims(runs, runs))
    assert set(judged.loc[judged["claim"] == "grows", "claim_verdict"]) == {verdict}


def test_mistakes_in_the_config_name_their_key():
    found = settings.mistakes({"rules": {"sizes": [9, 3], "rules": ["voting:rate=2", "counting"]}})
    assert [mistake.split(":")[0] for mistake in found] == [
        "online.rules.sizes",
        "online.rules.rules",
    ]
