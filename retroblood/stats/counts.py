"""How much of everything is in play, and where the spilled blood has gone."""

from dataclasses import dataclass

from retroblood.motion.bodies import Body
from retroblood.motion.world import World


@dataclass(frozen=True)
class Stats:
    """Live counts, then the ledger in whole units, in which the last five add up to `spilled`."""

    drops: int
    marks: int
    tiles: int
    pools: int
    runs: int
    emitters: int
    bodies: int
    walkers: int
    props: int
    spilled: int
    in_air: int
    on_surfaces: int
    on_feet: int
    absorbed: int
    removed: int


def stats_of(world: World) -> Stats:
    store = world.store
    sources = [source for source in world.sources if source.running]
    bodies = sum(isinstance(source, Body) for source in sources)
    return Stats(
        drops=min(len(world.drops) + world.sprays.drops, world.config.max_drops),
        marks=store.marks.count,
        tiles=len(store.puddles.tiles),
        pools=len(world.pools.active),
        runs=len(world.runs.active),
        emitters=len(sources) - bodies,
        bodies=bodies,
        walkers=len(world.tracks),
        props=sum(bool(carrier.row) for carrier in world.carriers),
        spilled=store.ledger.spilled,
        in_air=world.drops.volume + world.sprays.volume,
        on_surfaces=store.volume,
        on_feet=world.tracks.volume,
        absorbed=store.ledger.absorbed,
        removed=store.ledger.removed,
    )
