"""Networks: speed of inference.

All marginals, beside pyAgrum's `LazyPropagation`, both on one thread and with the file already
read. A first question compiles the junction tree and gives five leaves as evidence. Further
evidence is five other leaves, new each time, put to the same compiled network or engine; its time
is the mean of three such questions. Numba's compiling, which happens once per installation, is
left out.
"""

import json
import tempfile
from pathlib import Path

import numpy as np
import pyagrum as gum

import likelier as lk

from ._measure import DATA, seconds, table

NETWORKS = ("andes", "pigs", "munin")


def other_evidence(net, seed):
    parents = {parent for variable in net.variables.values() for parent in variable.parents}
    leaves = [name for name in net.variables if name not in parents]
    row = net.sample(1, seed=seed).row(0, named=True)
    return {
        name: row[name] for name in np.random.default_rng(seed).permutation(leaves)[:5].tolist()
    }


def open_in_pyagrum(net):
    with tempfile.TemporaryDirectory() as folder:
        lk.save(net, path := Path(folder) / "net.bifxml")
        return gum.loadBN(str(path))


def all_posteriors(engine, model, evidence):
    engine.setEvidence(evidence)
    engine.makeInference()
    return [engine.posterior(node) for node in model.nodes()]


def compare(name, evidence):
    net = lk.load(DATA / f"networks/{name}.bif.gz")
    model, later = open_in_pyagrum(net), [other_evidence(net, seed) for seed in range(3)]
    engine = gum.LazyPropagation(model)
    all_posteriors(engine, model, evidence)
    net.marginals(given=evidence)
    first = (
        seconds(lambda: lk.Network(net.variables).marginals(given=evidence)),
        seconds(lambda: all_posteriors(gum.LazyPropagation(model), model, evidence)),
    )
    further = (
        seconds(lambda: [net.marginals(given=given) for given in later]) / len(later),
        seconds(lambda: [all_posteriors(engine, model, given) for given in later]) / len(later),
    )
    for question, (ours, peer), target in (("first", first, 3), ("further", further, 10)):
        times = f"{ours * 1e3:,.1f}", f"{peer * 1e3:,.0f}"
        yield name, question, *times, f"{peer / ours:.1f}", target


if __name__ == "__main__":
    gum.setNumberOfThreads(1)
    cases = json.loads((DATA / "networks/posteriors.json").read_text())["networks"]
    header = ["Network", "Question", "likelier (ms)", "pyAgrum (ms)", "Times as fast", "Target"]
    print(table(header, [row for n in NETWORKS for row in compare(n, cases[n]["evidence"])]))
