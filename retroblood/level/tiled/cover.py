"""Water shows only where no tile is laid over it, so that islands and bridges take blood."""

from dataclasses import replace

import numpy as np

from retroblood.level.tiled import names
from retroblood.level.tiled.choice import Choice, Pick
from retroblood.level.tiled.model import Gids, TiledMap, TileLayer

# Layers that hang over water, or leave most of it showing.
_OVERHEAD = names.words(
    "above over overhead overlay foreground fringe canopy tree roof cloud fog weather shadow light"
    " decor decoration detail plant reflection foam wave ripple"
)


def drop_covered(water: Choice, tiled_map: TiledMap) -> None:
    wet: dict[object, list[Pick]] = {}
    for pick in water.picks:
        wet.setdefault(pick.layer, []).append(pick)
    layers = [layer for layer in tiled_map.layers if isinstance(layer, TileLayer)]
    for index, layer in enumerate(layers):
        lids = [each for each in layers[index + 1 :] if _can_cover(each, layer)]
        if layer not in wet or not lids:
            continue
        picks = wet[layer]
        gids = np.where(
            np.isin(layer.gids, np.array([pick.thing for pick in picks])), layer.gids, 0
        )
        before = np.count_nonzero(gids)
        for lid in lids:
            _erase_under(gids, layer, lid, [pick.thing for pick in wet.get(lid, ())])
        after = np.count_nonzero(gids)
        # A layer that shows nowhere was not drawn to be seen: it marks where the water is.
        if after == before or (after == 0 and picks[0].by_layer):
            continue
        showing = replace(layer, gids=gids)
        water.picks = [pick for pick in water.picks if pick.layer is not layer]
        water.picks += [replace(pick, layer=showing) for pick in picks]
        water.notes.append(f"dry under higher layers: {before - after:,} of {layer.name!r}")


def _can_cover(lid: TileLayer, layer: TileLayer) -> bool:
    is_overhead = not _OVERHEAD.isdisjoint(names.meaning(lid.name).split())
    is_marker = names.means_one_of(names.COLLISION, lid.name)
    is_seen = layer.own.visible and lid.own.visible and lid.own.opacity == 1
    return is_seen and lid.own.offset == layer.own.offset and not (is_overhead or is_marker)


def _erase_under(gids: Gids, layer: TileLayer, lid: TileLayer, wet_gids: list[object]) -> None:
    ys, xs = np.nonzero(~np.isin(lid.gids, np.array([0, *wet_gids])))
    xs, ys = xs + (lid.start[0] - layer.start[0]), ys + (lid.start[1] - layer.start[1])
    inside = (xs >= 0) & (ys >= 0) & (xs < gids.shape[1]) & (ys < gids.shape[0])
    gids[ys[inside], xs[inside]] = 0
