"""Networks: speed of inference.

Beside pyAgrum's `LazyPropagation`, by CPU time on one thread in one run, with the file already
read. Numba's compiling, and its loading of the compiled code, are left out. The networks are those
of the bnlearn repository that pgmpy ships.

| Question | Evidence | Asked | Target |
| --- | --- | --- | --- |
| first | 5 leaves | All marginals, from a network that has not been compiled | 5 times on munin |
| further | 5 other leaves | All marginals again, as the mean of three such questions | 10 times |
| much evidence | 100 variables | All marginals, as a first question | |
| one variable | 5 leaves | One marginal, as a first question | 5 times on munin |

For one variable, nearly all of our time goes to numbering the network and planning the sums, which
is done in Python. Compiling that would add seconds to the first question on each machine.

munin1 is left out, since pyAgrum needs over a minute for each question to it.
"""

import tempfile
from importlib.resources import files
from pathlib import Path

import numpy as np
import pyagrum as gum

import likelier as lk

from ._measure import cpu_seconds, table

NETWORKS = ("andes", "pigs", "munin", "munin2", "munin3", "munin4")


def evidence(net, names, count, seed):
    row = net.sample(1, seed=seed).row(0, named=True)
    return {n: row[n] for n in np.random.default_rng(seed).permutation(names)[:count].tolist()}


def open_in_pyagrum(net):
    with tempfile.TemporaryDirectory() as folder:
        lk.save(net, path := Path(folder) / "net.bifxml")
        return gum.loadBN(str(path))


def compare(name):
    net = lk.load(files("pgmpy") / f"utils/example_models/{name}.bif.gz")
    model, names = open_in_pyagrum(net), list(net.variables)
    parents = {parent for variable in net.variables.values() for parent in variable.parents}
    leaves = [name for name in names if name not in parents]
    five, *later = (evidence(net, leaves, 5, seed) for seed in range(4))
    used = gum.LazyPropagation(model)

    def theirs(engine, given, targets):
        codes = {names.index(n): net.variables[n].states.index(s) for n, s in given.items()}
        engine.setEvidence(codes)
        for target in targets:
            engine.addTarget(names.index(target))
        engine.makeInference()
        return [engine.posterior(node) for node in list(map(names.index, targets)) or model.nodes()]

    def first(given, *targets):
        repeats = 20 if targets else 2
        return (
            cpu_seconds(lambda: lk.Network(net.variables).ask(*targets, given=given), repeats),
            cpu_seconds(lambda: theirs(gum.LazyPropagation(model), given, targets), repeats),
        )

    times = {"first": first(five)}
    theirs(used, five, ())
    times["further"] = (
        cpu_seconds(lambda: [net.ask(given=given) for given in later]) / len(later),
        cpu_seconds(lambda: [theirs(used, given, ()) for given in later], 1) / len(later),
    )
    times["much evidence"] = first(evidence(net, names, 100, seed=4))
    times["one variable"] = first(five, names[len(names) // 2])
    for question, (ours, peer) in times.items():
        yield name, question, f"{ours * 1e3:,.1f}", f"{peer * 1e3:,.1f}", f"{peer / ours:.1f}"


if __name__ == "__main__":
    gum.setNumberOfThreads(1)
    header = ["Network", "Question", "likelier (ms)", "pyAgrum (ms)", "Times as fast"]
    print(table(header, [row for name in NETWORKS for row in compare(name)]))
