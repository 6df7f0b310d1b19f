"""A field's stained pixels, dealt to the floor tiles and the walls that show them."""

import math

import numpy as np

from retroblood.arrays import Array, counting
from retroblood.box import Box
from retroblood.level.faces import GROUND
from retroblood.render.changes import Changes, News
from retroblood.render.field import Field
from retroblood.render.grades import FLOOR_BITS
from retroblood.render.shelves import FROM_AHEAD, FROM_BEHIND, OWN, TILE_BITS, Shelf, key_of

_OVERLAP = 1.5  # map pixels by which a tile's art may reach over the next
_ROUNDING = 2  # surface pixels that it may reach further, at a fractional zoom


class Pieces:
    """One camera's pieces."""

    floors: Shelf
    walls: Shelf

    def __init__(self, field: Field) -> None:
        self.field = field
        self._changes = Changes(field)
        self._level = level = field.lens.raster.store.level
        (width, height), (across, down) = level.tile_size, field.lens.scale
        self.tile_size = width * across, height * down
        seam = _OVERLAP * max(across, down) + _ROUNDING * bool(across % 1 or down % 1)
        self._seam = min(0.45, seam / min(self.tile_size))  # as a share of a tile
        self._floor = floor = self._reach()
        self._wall = floor._replace(top=floor.top - math.ceil(level.wall_height * down))
        self._huge = self._wall.width > field.box.width or self._wall.height > field.box.height
        self._setup: object = None
        self._palette: object = None

    def _reach(self) -> Box:
        """The surface pixels that a floor tile can show, from the corner of its ground."""
        lens, (width, height) = self.field.lens, self._level.tile_size
        # Large pixels can lap over the level's edge, where the nearest tile takes them.
        share = self._seam + (lens.raster.grain - 1) * (1 / width + 1 / height)
        ground = Box(0, 0, *self._level.projection.frame_size)
        sides = ground.padded(math.ceil(share * width), math.ceil(share * height))
        scaled = (side * scale for side, scale in zip(sides, lens.scale * 2, strict=True))
        return Box.around(*scaled).padded(1, 1)  # for a tie that rounds the other way

    def token(self, setup: object) -> object:
        """The same object for as long as setups are equal, which a piece can test at once."""
        if setup != self._setup:
            self._setup = setup
        return self._setup

    def follow(self, view: Box) -> None:
        field = self.field
        # Tiles larger than the field are cut to its box, and so cannot follow that.
        outgrown = self._huge and field.box_for(view) is not field.box
        afresh, batches = self._changes.follow(view, outgrown)
        if afresh:
            self.floors, self.walls = Shelf(field, self._floor), Shelf(field, self._wall)
        for news in batches:
            self._deal(news)
        # When walls change, a pixel may pass from a wall to a floor and keep its stain.
        for area in field.rebuilt if self._level.wall_height and not afresh else ():
            self.floors.wipe(area)
            self.walls.wipe(area)
            if len((news := self._changes.stained(area)).x):
                self._deal(news)

    def follow_palette(self, palette: object) -> None:
        """A game gives its tiles a new palette along with its frame, and copies have the old."""
        if palette != self._palette:
            self._palette = palette
            for piece in (*self.floors.pieces.values(), *self.walls.pieces.values()):
                piece.forget_images()

    def _deal(self, news: News) -> None:
        level = self._level
        x, y = self.field.lens.map_of_surface(news.x, news.y)
        on_wall = None
        if level.faces.raised:
            faces = level.faces.at(x, y)
            on_wall, y = faces > GROUND, y + level.faces.heights_of(faces)
        keys, which, claims = self._takers(x, y)
        values = (news.codes >> FLOOR_BITS).astype(np.uint16).take(which)
        claims *= values.astype(bool)
        values += claims
        dealt = keys, news.x.take(which), news.y.take(which), values
        if on_wall is None:
            self.floors.write(*dealt)
            return
        on_wall = on_wall.take(which)
        for shelf, chosen in (self.floors, ~on_wall), (self.walls, on_wall):
            if len(own := chosen.nonzero()[0]):
                shelf.write(*(column.take(own) for column in dealt))

    def _takers(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        """The key of each tile that shows one of some map pixels, which pixel, and its claim."""
        (columns, rows), projection = self._level.size, self._level.projection
        u, v = projection.tile_of(x, y)
        u, v = u.clip(0, columns - 1, out=u), v.clip(0, rows - 1, out=v)
        across = (x + (0.5 - projection.origin_x)) / projection.tile_width
        down = (y + (0.5 - projection.origin_y)) / projection.tile_height
        if projection.isometric:
            across, down = down + across, down - across
        step_u, step_v = self._step(across - u), self._step(down - v) << TILE_BITS
        steps = [step_u, step_v, (step_u + step_v) * np.logical_and(step_u, step_v)]
        near = [step.astype(bool).nonzero()[0] for step in steps]
        step = np.concatenate([step.take(n) for step, n in zip(steps, near, strict=True)])
        which = np.concatenate([counting(len(x)), *near])
        keys = key_of(u, v).take(which)
        keys[len(x) :] += step
        claims = np.full(len(which), OWN)
        claims[len(x) :] = np.where(step > 0, FROM_BEHIND, FROM_AHEAD)
        return keys, which, claims

    def _step(self, fraction: Array) -> Array:
        step: Array = (fraction > 1 - self._seam).astype(np.int16) - (fraction < self._seam)
        return step
