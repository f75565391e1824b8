"""Networks: exactness.

Posteriors of ten variables, given five observed leaves, on networks of the bnlearn repository,
against reference values on which pyAgrum and pgmpy agree. The second table fits alarm's own graph
to 5,000 sampled rows with cells blanked at random. It gives the loss of log-likelihood per row
against the true network, on 20,000 fresh rows: lower is better.
"""

import json

import numpy as np
import polars as pl

import likelier as lk

from ._measure import DATA, table


def exactness():
    cases = json.loads((DATA / "networks/posteriors.json").read_text())["networks"]
    for name, case in cases.items():
        answer = lk.load(DATA / f"networks/{name}.bif.gz").ask(given=case["evidence"])
        error = max(
            abs(answer.marginals[variable][state] - share)
            for variable, shares in case["posteriors"].items()
            for state, share in shares.items()
        )
        drift = abs(answer.evidence_probability / case["p_evidence"] - 1)
        yield name, f"{case['nodes']:,}", f"{error:.0e}", "1e-09", f"{drift:.0e}"


def gaps():
    truth, rng = lk.load(DATA / "networks/alarm.bif.gz"), np.random.default_rng(0)
    rows, fresh = truth.sample(5_000, seed=1), truth.sample(20_000, seed=2)
    best = truth.log_likelihood(fresh).mean()
    for share in (0, 0.05, 0.2):
        holed = pl.DataFrame([c.set(pl.Series(rng.random(len(c)) < share), None) for c in rows])
        net = lk.Network.fit(truth.graph, holed)
        loss = best - net.log_likelihood(fresh).mean()
        yield f"{share:.0%}", f"{holed.drop_nulls().height:,}", f"{loss:.3f}"


if __name__ == "__main__":
    header = ["Network", "Variables", "Largest error", "Target", "Relative error of P(evidence)"]
    print(table(header, exactness()), end="\n\n")
    print(table(["Cells blank", "Rows left whole", "Loss with EM (nats)"], gaps()))
