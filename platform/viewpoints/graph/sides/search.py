"""Choose the number of viewpoints: keep splitting whichever group divides most cleanly."""

import numpy as np

from viewpoints.graph.blocks import flows, refine
from viewpoints.graph.matrix import Labels
from viewpoints.graph.sides.core import Core
from viewpoints.graph.sides.result import SweepRow
from viewpoints.graph.sides.split import NEAR_CHANCE, Split, best_split

DISTINCT = 0.45
"""A further split must cut less than this share of what it would cut by chance."""
NEARLY_AS_CLEAN = 0.2
"""Its share must also be within this of the first split's. Otherwise it only parts the wings of one camp."""


class Search:
    """Ever finer partitions of the core. `splits[k]` is the split that made `partitions[k]`, which has k groups."""

    def __init__(self, core: Core, k: int | None, seed: int, run: int) -> None:
        """Split into k groups, or choose k. The first split is always made, and left to the caller to judge."""
        self.partitions: dict[int, Labels] = {1: np.zeros(len(core.users), np.int64)}
        self.splits: dict[int, Split] = {}
        self._rng = np.random.default_rng([seed, run])
        self._forced = k is not None
        self._offers: dict[int, Split] = {}
        self.extend(core, k or 2)
        self.k = k or self._choose_k(core)
        groups = self.partitions[self.k]
        # An early split can put users in the wrong half, where no later split reaches them.
        refined = refine(core.graph, groups) if self.k > 2 else groups
        if (np.bincount(refined, minlength=self.k) > np.bincount(groups) / 2).all():
            groups = refined
        self.groups = groups

    def extend(self, core: Core, k: int) -> None:
        """Go on until there are k groups, or as many as there are users."""
        for count in range(len(self.partitions), min(k, len(core.users))):
            groups = self.partitions[count].copy()
            for group in np.flatnonzero(np.bincount(groups) > 1).tolist():
                if group not in self._offers:
                    members = np.flatnonzero(groups == group)
                    self._offers[group] = best_split(core, members, self._rng, forced=self._forced)
            cleanest = min(self._offers, key=self._rank)
            split = self.splits[count + 1] = self._offers.pop(cleanest)
            groups[split.members[split.halves == 1]] = count
            self.partitions[count + 1] = groups

    def ratios(self) -> list[float]:
        """Each split's cut as a share of chance, at most 1, in the order they were made."""
        return [min(split.ratio, 1.0) for split in self.splits.values()]

    def row(self, core: Core, k: int, chosen: bool) -> SweepRow:
        """The conductances at k, beside that of the smaller new group had its split been no better than chance."""
        groups, split = self.partitions[k], self.splits[k]
        between = flows(core.graph, groups)
        volume = between.sum(axis=1)
        leaving = volume - between.diagonal()
        smaller = np.maximum(np.minimum(volume, volume.sum() - volume), 1)
        new = min(groups[split.members[split.halves.argmin()]], k - 1, key=lambda group: volume[group])
        null = min(1.0, float((leaving[new] - split.cut + split.chance) / smaller[new]))
        return SweepRow(k, tuple(sorted((leaving / smaller).tolist())), None if core.widened else null, chosen)

    def _rank(self, group: int) -> tuple[float, int]:
        """The cleanest split comes first and, where none is real, that of the largest group."""
        offer = self._offers[group]
        return min(offer.ratio, NEAR_CHANCE), -len(offer.members)

    def _choose_k(self, core: Core) -> int:
        """Of the splits that are clean enough, stop after the one that the next falls furthest short of."""
        limit = min(DISTINCT, self.ratios()[0] + NEARLY_AS_CLEAN)
        self.extend(core, 3)
        while self.ratios()[-1] < limit:
            self.extend(core, len(self.partitions) + 1)
        return 2 + int(np.argmax(np.diff(np.maximum.accumulate(self.ratios()))))
