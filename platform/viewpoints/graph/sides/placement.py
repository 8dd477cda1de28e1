"""Give every user a chance of holding each viewpoint, from the company that they keep.

A tie to an account is evidence in proportion to how one-sided that account's other ties are: reposting a partisan
says much, and reposting a newsroom that every side reposts says little.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from viewpoints.graph.blocks import Beliefs, around, certain, normalize
from viewpoints.graph.matrix import Labels, Mask, Matrix, components, subgraph

NEUTRAL = 0.01
"""The prior odds that a user takes no side, and endorses everyone alike."""
BY_LOT = 0.01
"""An enclave joins a group if ties drawn by lot would favour it as much less often than this."""

_STEPS = 10
_PASSES = 4


@dataclass(frozen=True, eq=False)
class _Mixing:
    """How the ties of each group's members divide among the groups."""

    prior: Beliefs
    """Each group's share of the volume, as a column."""
    usual: Beliefs
    """Column g is the share of group g's ties that go to each group."""
    spread: float
    """How much members differ from the usual shares: 0 if only by luck, and towards 1 if each goes its own way."""

    @classmethod
    def fit(cls, beliefs: Beliefs, company: Beliefs) -> "_Mixing":
        """The spread is that of a Dirichlet-multinomial, by the method of moments."""
        between = beliefs @ company.T + np.float32(0.5)
        usual = between / between.sum(axis=0)
        weight = np.maximum(company.sum(axis=0), 1)
        expected = usual[:, beliefs.argmax(axis=0)]
        by_luck = 1 - (expected**2).sum(axis=0)
        excess = ((company - weight * expected) ** 2).sum(axis=0) / weight - by_luck
        spread = np.clip(excess.sum() / max((by_luck * (weight - 1)).sum(), 1), 0, 0.5)
        return cls(between.sum(axis=1, keepdims=True) / between.sum(), usual, float(spread))

    def evidence(self, beliefs: Beliefs, company: Beliefs | float = 0) -> Beliefs:
        """The log of how much likelier a tie to each of these users makes each group."""
        expected = self.usual @ beliefs + self.prior * np.maximum(1 - beliefs.sum(axis=0), 0)
        audience = self.spread * company + (1 - self.spread) * expected
        evidence: Beliefs = np.log(audience / audience.sum(axis=0) / self.prior)
        return evidence

    def beliefs(self, ties: Matrix, evidence: Beliefs, known: Mask) -> Beliefs:
        """Judge each row by its ties. One user's ties are alike, so each further one adds less."""
        repeats = np.maximum(ties @ known - 1, 0)
        scores = np.log(self.prior) + around(ties, evidence) / (1 + self.spread * repeats)
        neutral = np.full_like(scores[:1], np.log(NEUTRAL))
        return normalize(np.vstack([scores, neutral]))[:-1]


def weigh(ties: Matrix, groups: Labels, barred: Mask | None = None) -> Beliefs:
    """Beliefs about the users in groups, and then about those of group -1 whom a short chain of ties reaches.

    What a column lacks of 1 is the chance of being neutral. Whoever is barred or out of reach gets zeros.
    """
    known = groups >= 0
    members = np.flatnonzero(known)
    inner = ties[members]
    beliefs = certain(groups)
    evidence = np.zeros_like(beliefs)
    for _ in range(_PASSES):
        held, company = beliefs.take(members, axis=1), around(inner, beliefs)
        mixing = _Mixing.fit(held, company)
        evidence[:, members] = mixing.evidence(held, company)
        beliefs[:, members] = mixing.beliefs(inner, evidence, known)
    allowed = np.ones_like(known) if barred is None else ~barred
    # Evidence only flows outwards, or an author and its one-time reposters would vouch for each other.
    for _ in range(_STEPS):
        reached = np.flatnonzero(allowed & ~known & (ties @ known > 0))
        if not len(reached):
            break
        beliefs[:, reached] = held = mixing.beliefs(ties[reached], evidence, known)
        evidence[:, reached] = mixing.evidence(held)
        known[reached] = True
    return beliefs


def adopt(ties: Matrix, groups: Labels, enclaved: Mask) -> Labels:
    """The group of each user in an enclave: the one that its outside ties favour beyond luck, or else -1."""
    users = np.flatnonzero(enclaved)
    enclave = components(subgraph(ties, users))
    company = around(ties, certain(groups))
    share = company.sum(axis=1) / company.sum()
    outside = np.stack([np.bincount(enclave, row[users]) for row in company])
    # The upper tail of a binomial, for weights that need not be whole numbers.
    by_lot = betainc(outside + 1e-9, outside.sum(axis=0) - outside + 1, share[:, None])
    favoured = outside.argmax(axis=0)
    return np.where(by_lot[favoured, np.arange(len(favoured))] < BY_LOT, favoured, -1)[enclave]
