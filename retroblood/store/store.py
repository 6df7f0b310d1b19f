"""Everything that is stained in one level."""

import math

import numpy as np

from retroblood.arrays import Array
from retroblood.box import Box
from retroblood.config import Config, Kind
from retroblood.errors import BadValueError
from retroblood.level import Level
from retroblood.store.blocks import Blocks
from retroblood.store.clock import BIRTH_SHIFT, MAX_KINDS, Clock, birth_of
from retroblood.store.journal import Journal
from retroblood.store.ledger import Ledger
from retroblood.store.marks import FED, MAX_WIDTH, TINT, Marks, X, Y
from retroblood.store.puddles import Puddles
from retroblood.store.shapes import REACH

_MAX_CHIPS = MAX_KINDS // 4


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


class Store:
    """Games read `amount`, `color`, `age` and `kinds`. The rest is for the other rooms."""

    def __init__(self, level: Level, config: Config) -> None:
        self.level, self.config = level, config
        self.clock, self.journal, self.ledger = Clock(), Journal(), Ledger()
        self.blocks = Blocks(level.size, level.projection)
        self.puddles = Puddles(level, self.blocks, self.clock, self.journal)
        walls = level.view == "side" or level.wall_height > 0
        self.marks = Marks(self.blocks, self.clock, self.journal, self.ledger, walls)
        self.marks.crowded = self.puddles.crowded
        self.kinds: list[str | Kind] = []  # what each value of `color` stands for
        self.kind_records: list[Kind] = []
        self.fade_order: tuple[int, int] | None = None  # its tick, and the ticks that it takes
        self._kind_ids: dict[str | Kind, int] = {}
        self._ages: Array | None = None
        self._aged: list[tuple[int, int]] = []
        across, down = level.projection.unit
        self.rise = across if level.view == "isometric" else down  # pixels in a tile of height
        self.unit = np.array([[across], [down], [self.rise]])
        # How many map pixels a mark can extend from its spot, across and up or down.
        self.mark_reach = int(REACH * across) + 2, int(REACH * self.rise) + 2
        # One length of foot line serves the simulation and most views, so each is traced once.
        self.foot_reach = self.mark_reach[0] + 8
        self.apply_settings()

    @property
    def amount(self) -> Array:
        """Units soaked into each tile, uint8 [y, x]."""
        return _read_only(self.puddles.amount)

    @property
    def color(self) -> Array:
        """Each tile's kind of blood as an index into `kinds`, uint8 [y, x]."""
        return _read_only(self.puddles.color)

    @property
    def age(self) -> Array:
        """Each tile's age, from 0 (fresh) to 255 (dry), uint8 [y, x]."""
        if self._ages is None:
            self._ages = np.zeros_like(self.puddles.amount)
        self.refresh_ages()
        return _read_only(self._ages)

    def refresh_ages(self) -> None:
        """Ages follow from births, so they are written out only for a game that has asked."""
        if self._ages is not None:
            self.puddles.write_ages(self._ages, self._aged)
            self._aged = list(self.puddles.tiles)

    @property
    def volume(self) -> int:
        return sum(self.blocks.volume)

    def add_marks(self, records: Array) -> None:
        """Add marks to the blocks in which they stand."""
        self.marks.add(self.blocks.rows_at(records[:, X], records[:, Y]), records)

    def marks_near(self, box: Box) -> Array:
        """The slots of the level's marks that might show in a box of map pixels, and some more."""
        left, top, right, bottom = box.padded(*self.mark_reach)
        standing = Box(left, top, right, bottom + self.level.wall_height)
        return self.marks.slots(self.blocks.rows_under(standing, stray=1))

    def apply_settings(self) -> None:
        config = self.config
        self.marks.unbounded = config.block_cap is None
        self.marks.set_limit(MAX_WIDTH if self.marks.unbounded else config.block_marks)
        self.marks.crowded.update(row for row, held in enumerate(self.blocks.volume) if held)
        self.kind_records = [
            config.kinds.get(kind, record) if isinstance(kind, str) else record
            for kind, record in zip(self.kinds, self.kind_records, strict=True)
        ]

    def kind_id(self, kind: str | Kind | None) -> int:
        """The number under which a kind is stored. None means the default kind."""
        kind = self.config.kind if kind is None else kind
        if (number := self._kind_ids.get(kind)) is not None:
            return number
        record = self.config.resolve(kind)
        chips = [(other, i) for i, other in enumerate(self.kind_records) if other.solid]
        if record.solid and len(chips) >= _MAX_CHIPS:  # their colours come from sprites, endlessly
            return min(chips, key=lambda chip: math.dist(chip[0].color, record.color))[1]
        return self.add_kind(kind, record)

    def are_solid(self, kinds: Array) -> Array:
        solid: Array = np.take(
            [record.solid for record in self.kind_records], kinds.astype(np.intp)
        )
        return solid

    def add_kind(self, kind: str | Kind, record: Kind) -> int:
        if len(self.kinds) == MAX_KINDS:
            raise BadValueError(
                f"kind {kind!r} is one more than the {MAX_KINDS} that a level can hold;"
                " use a kind that is already in play"
            )
        self._kind_ids[kind] = len(self.kinds)
        self.kinds.append(kind)
        self.kind_records.append(record)
        return len(self.kinds) - 1

    def pass_time(self, ticks: int) -> None:
        if wound := self.clock.advance(ticks, self.config.dry_time):
            self._wind_back(wound)

    def wind_back_ticks(self, ticks: int) -> None:
        self.clock.tick -= ticks
        for puddle in self.puddles.tiles.values():
            puddle.fed = max(0, puddle.fed - ticks)
        fed = self.marks.records[:, FED]
        np.maximum(fed - ticks, 0, out=fed)

    def _wind_back(self, steps: int) -> None:
        for puddle in self.puddles.tiles.values():
            puddle.birth = max(0, puddle.birth - steps)
            if puddle.splash:
                puddle.splash = puddle.splash._replace(birth=max(0, puddle.splash.birth - steps))
        tints = self.marks.records[:, TINT]
        tints -= np.minimum(birth_of(tints), steps) << BIRTH_SHIFT
        self.journal.break_off()
