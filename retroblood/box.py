"""Whole-pixel rectangles, for the rooms that may not import pygame."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

from retroblood.arrays import Array


class Box(NamedTuple):
    """Right and bottom are exclusive."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, left: float, top: float, right: float, bottom: float) -> Box:
        return cls(math.floor(left), math.floor(top), math.ceil(right), math.ceil(bottom))

    @classmethod
    def round_all(cls, boxes: Iterable[tuple[Any, ...]]) -> Box:
        """The least that encloses some boxes, or some records that start with a box's sides."""
        lefts, tops, rights, bottoms, *_ = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def holding(cls, x: Array, y: Array) -> Box:
        """The least that holds a few pixels."""
        xs, ys = x.tolist(), y.tolist()
        return cls(min(xs), min(ys), max(xs) + 1, max(ys) + 1)

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def area(self) -> int:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if left < right and top < bottom else 0

    def moved(self, x: int, y: int) -> Box:
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def padded(self, x: int, y: int) -> Box:
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def overlap(self, other: Box) -> Box:
        left, top, right, bottom = self
        x0, y0, x1, y1 = other
        return Box(  # max and min would take twice as long, and this is a hot path
            left if left > x0 else x0,
            top if top > y0 else y0,
            right if right < x1 else x1,
            bottom if bottom < y1 else y1,
        )

    def union(self, other: Box) -> Box:
        left, top, right, bottom = self
        x0, y0, x1, y1 = other
        return Box(min(left, x0), min(top, y0), max(right, x1), max(bottom, y1))

    def encloses(self, other: Box) -> bool:
        left, top, right, bottom = self
        x0, y0, x1, y1 = other
        return left <= x0 and top <= y0 and x1 <= right and y1 <= bottom

    def holds(self, x: Array, y: Array) -> Array:
        inside: Array = (x >= self.left) & (x < self.right) & ((y >= self.top) & (y < self.bottom))
        return inside

    def reached_from(self, x: Array, y: Array, across: Array, down: Array) -> Array:
        """Which of some points are no further from it than their own distances."""
        near: Array = (x + across >= self.left) & (x - across < self.right)
        near &= (y + down >= self.top) & (y - down < self.bottom)
        return near

    def without(self, other: Box) -> list[Box]:
        """Up to four boxes that cover what `other` does not."""
        hole = self.overlap(other)
        if not hole.area:
            return [self] if self.area else []
        strips = (
            Box(self.left, self.top, self.right, hole.top),
            Box(self.left, hole.bottom, self.right, self.bottom),
            Box(self.left, hole.top, hole.left, hole.bottom),
            Box(hole.right, hole.top, self.right, hole.bottom),
        )
        return [strip for strip in strips if strip.area]

    def within(self, outer: Box) -> tuple[slice, slice]:
        """The [y, x] slices of this box in an array that covers `outer`."""
        left, top, right, bottom = self
        x, y, _, _ = outer
        return slice(top - y, bottom - y), slice(left - x, right - x)


NOWHERE = Box(0, 0, 0, 0)
_MOST_APART = 8


def merged(boxes: Iterable[Box], gap: int) -> list[Box]:
    """A few boxes that hold some others. Those within `gap` of each other share one."""
    apart: list[Box] = []
    for box in boxes:
        near = [other for other in apart if other.overlap(box.padded(gap, gap)).area]
        apart = [other for other in apart if other not in near] + [Box.round_all([box, *near])]
    return apart if len(apart) <= _MOST_APART else [Box.round_all(apart)]
