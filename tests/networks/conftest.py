from itertools import combinations

import numpy as np
import pytest

from likelier.networks import Network


@pytest.fixture(scope="session")
def garden():
    wet = {
        ("no", "no"): [0, 1],
        ("no", "yes"): [0.8, 0.2],
        ("yes", "no"): [0.9, 0.1],
        ("yes", "yes"): [0.99, 0.01],
    }
    return (
        Network()
        .add("Rain", ["yes", "no"], [0.2, 0.8])
        .add("Sprinkler", ["yes", "no"], {"yes": [0.01, 0.99], "no": [0.4, 0.6]}, parents="Rain")
        .add("Wet", ["yes", "no"], wet, parents=["Sprinkler", "Rain"])
    )


@pytest.fixture(scope="session")
def random_network():
    """Make a network of one to four states a variable, with some zeros, in shuffled name order."""

    def make(seed, size=7, zeros=0.2):
        rng, net = np.random.default_rng(seed), Network()
        for name in rng.permutation([f"v{at}" for at in range(size)]).tolist():
            parents = rng.permutation(list(net.variables))[: rng.integers(4)].tolist()
            states = int(rng.choice([1, 2, 3, 4], p=[0.05, 0.45, 0.35, 0.15]))
            table = rng.random([*(len(net.variables[p].states) for p in parents), states])
            table[(table < zeros) & (table < table.max(axis=-1, keepdims=True))] = 0
            table /= table.sum(axis=-1, keepdims=True)
            net = net.add(name, list("abcd")[:states], table, parents=parents)
        return net

    return make


@pytest.fixture(scope="session")
def enumerate_joint():
    """Multiply out P(everything, given | do), with an axis for each variable in order."""

    def joint(net, given=None, do=None):
        axes, operands = {name: at for at, name in enumerate(net.variables)}, []
        for name, variable in net.variables.items():
            if name not in (do or {}):
                operands += [variable.table, [axes[member] for member in (*variable.parents, name)]]
        for name, state in ((given or {}) | (do or {})).items():
            operands += [np.array(net.variables[name].states) == state, [axes[name]]]
        return np.einsum(*operands, list(axes.values()), dtype=float)

    return joint


@pytest.fixture(scope="session")
def dense():
    """Sixteen causes of six states, with a child for each pair: a clique of 6 ** 16 cells."""
    rng, net = np.random.default_rng(0), Network()
    for at in range(16):
        net = net.add(f"c{at}", range(6), rng.dirichlet(np.full(6, 5)))
    for a, b in combinations(range(16), 2):
        table = rng.dirichlet([40, 40], (6, 6))
        net = net.add(f"e{a}_{b}", ["on", "off"], table, parents=[f"c{a}", f"c{b}"])
    return net


@pytest.fixture(scope="session")
def awkward():
    """Labels that break naive writers."""
    labels = ["< 2.5", ">= 2.5", "a b", "a_b", "a,b", 'say "no"', "é", "e", "日本", "", " x", "-1"]
    labels += ["1", "01", "1e5", "table", "(0, 5]", "a//b", "/*", "50%", "--", "<&>", "a\nb", "}"]
    names = ["my node", "A", "a", "vegetable1", "probability", "x|y", "7", "]]>", "<!-- é -->"]
    rng, net = np.random.default_rng(0), Network()
    for at, name in enumerate(names):
        states, parents = labels if at == 0 else labels[2 * at : 2 * at + 3], names[:at][-2:]
        shape = [len(net.variables[parent].states) for parent in parents]
        net = net.add(name, states, rng.dirichlet(np.ones(len(states)), shape), parents=parents)
    return net
