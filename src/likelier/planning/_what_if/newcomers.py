"""The load that new groups would bring, judged by the groups of a cluster."""

from dataclasses import dataclass

import numpy as np

from likelier.planning._queues import Floats

_MOST_SPREAD = 1.5
_GIANT_WEIGHT = 0.25  # where a member has 1
_GIANT_TAIL = 2.5  # the index of Pareto's law


@dataclass(frozen=True, eq=False)
class Cluster:
    """Groups that keep the same hours.

    Attributes:
        size: The number of groups, with those that held nothing and so are no members here.
        seconds: Members by pools: the seconds that each held there during the log.
        week: The Erlangs in each hour of the week that one such second stands for.
    """

    size: int
    seconds: Floats
    week: Floats

    def draw(self, count: int, draws: int, rng: np.random.Generator) -> Floats:
        """Draw the seconds that ``count`` new groups would have held in each pool.

        The members are only a sample of their kind, so each draw first weighs them anew (Rubin's
        Bayesian bootstrap, 1981). The newcomers copy members picked by those weights, each scaled
        by a factor of mean one, as in a kernel density estimate of log size by Silverman's rule.
        Since sizes are heavy-tailed, a little weight goes to a giant larger than any member.
        """
        members, sizes = len(self.seconds), self.seconds.sum(axis=1)
        weights = rng.dirichlet([*np.ones(members), _GIANT_WEIGHT], draws)
        spread = min(np.log(sizes).std(ddof=1), _MOST_SPREAD) if members > 1 else _MOST_SPREAD
        variance = max(np.expm1((0.9 * spread * members**-0.2) ** 2), 1e-9)
        # A sum of gamma factors is itself gamma, so any count costs the same.
        amounts: Floats = rng.gamma(rng.multinomial(count, weights) / variance, variance)
        like = rng.integers(members, size=draws)
        giants = amounts[:, -1] * (1 + rng.pareto(_GIANT_TAIL, draws)) * sizes.max() / sizes[like]
        amounts[np.arange(draws), like] += giants
        return amounts[:, :-1] @ self.seconds
