"""What a player who knows the map knows: its floor as a grid, where items appear, and the ways between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import distance_transform_edt, maximum_filter
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

CELL = 16
PLAYER_RADIUS = 16
BARREL_RADIUS = 10
HIGHEST_STEP = 24
HEADROOM = 56


@dataclass(frozen=True)
class Sector:
    floor: float
    ceiling: float
    lines: Sequence[tuple[complex, complex, bool]]
    """Their ends, and whether they block."""


@dataclass(frozen=True)
class Site:
    item: str
    place: complex


class Level:
    """Places are complex numbers, east and north."""

    def __init__(self, sectors: Sequence[Sector], sites: Sequence[Site], barrels: Sequence[complex]) -> None:
        ends = np.array([end for sector in sectors for line in sector.lines for end in line[:2]])
        # Off the map's own grid by a little, so that no cell lies on a line.
        self._corner = complex(ends.real.min() - CELL + 0.5, ends.imag.min() - CELL + 0.25)
        columns, rows = (np.arange(np.ptp(axis) // CELL + 3) * CELL for axis in (ends.real, ends.imag))
        self._places = self._corner + columns[None, :] + 1j * rows[:, None]
        self._floor, self._is_open = self._rasterise(sectors, barrels)
        self._nearest = np.ravel_multi_index(
            distance_transform_edt(~self._is_open, return_distances=False, return_indices=True), self._is_open.shape
        )
        self._backward = self._links().T.tocsr()
        self.sites = list(sites)
        self._indexes = {site: index for index, site in enumerate(sites)}
        self._lengths, self._next = dijkstra(
            self._backward, indices=[self._cell(site.place) for site in sites], return_predecessors=True
        )
        self._way_to = lru_cache(64)(self._search)

    def _rasterise(
        self, sectors: Sequence[Sector], barrels: Sequence[complex]
    ) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        at = self._places
        floor, is_open, is_tight = np.zeros(at.shape), np.zeros(at.shape, np.bool_), np.zeros(at.shape, np.bool_)
        for sector in sectors:
            inside = np.zeros(at.shape, np.bool_)
            for a, b, blocks in sector.lines:
                if a.imag != b.imag:
                    crossing = a.real + (at.imag - a.imag) * (b.real - a.real) / (b.imag - a.imag)
                    inside ^= ((a.imag > at.imag) != (b.imag > at.imag)) & (at.real < crossing)
                if blocks and a != b:
                    is_tight |= abs(at - a - np.clip(((at - a) / (b - a)).real, 0, 1) * (b - a)) < PLAYER_RADIUS + 1
            floor[inside], is_open[inside] = sector.floor, sector.ceiling - sector.floor >= HEADROOM
        for barrel in barrels:
            is_tight |= np.maximum(abs((at - barrel).real), abs((at - barrel).imag)) < PLAYER_RADIUS + BARREL_RADIUS
        return floor, is_open & ~is_tight

    def _links(self) -> csr_array:
        cells = np.arange(self._floor.size).reshape(self._floor.shape)
        # A way keeps off walls and the feet of ledges where it can, because a running player slides.
        is_roomy = self._is_open & (maximum_filter(self._floor, 3) - self._floor <= HIGHEST_STEP)
        toll = 1 + 2 / np.maximum(distance_transform_edt(is_roomy), 1) ** 2
        parts = []
        for step in [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]:
            to = np.roll(cells, step, (0, 1))
            can = self._is_open & self._is_open.flat[to] & (self._floor.flat[to] - self._floor <= HIGHEST_STEP)
            parts.append((toll[can] * CELL * np.hypot(*step), cells[can], to[can]))
        lengths, starts, ends = map(np.concatenate, zip(*parts))
        return csr_array((lengths, (starts.astype(np.int32), ends.astype(np.int32))), shape=(cells.size, cells.size))

    def _index(self, place: complex) -> tuple[int, int]:
        (rows, columns), offset = self._floor.shape, (place - self._corner) / CELL
        return min(max(round(offset.imag), 0), rows - 1), min(max(round(offset.real), 0), columns - 1)

    def _cell(self, place: complex) -> int:
        return int(self._nearest[self._index(place)])

    def _search(self, cell: int) -> NDArray[np.int32]:
        found: NDArray[np.int32] = dijkstra(self._backward, indices=cell, return_predecessors=True)[1]
        return found

    def lengths_from(self, place: complex) -> list[float]:
        """Of the way to each site; infinite where there is none."""
        return list(self._lengths[:, self._cell(place)].tolist())

    def way(self, start: complex, goal: Site | complex) -> Iterator[complex]:
        """The cells on the way to a site, or to a place."""
        following = self._next[self._indexes[goal]] if isinstance(goal, Site) else self._way_to(self._cell(goal))
        cell = self._cell(start)
        while (cell := following[cell]) >= 0:
            yield complex(self._places.flat[cell])

    def is_clear(self, start: complex, end: complex) -> bool:
        """Whether one can walk straight there."""
        steps, height = int(abs(end - start) / CELL) + 1, self._floor[self._index(start)]
        for step in range(1, steps + 1):
            index = self._index(start + (end - start) * step / steps)
            if not self._is_open[index] or self._floor[index] - height > HIGHEST_STEP:
                return False
            height = self._floor[index]
        return True
