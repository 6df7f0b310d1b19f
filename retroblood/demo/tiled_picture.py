"""Draws a Tiled map as the editor shows it, less the outlines of its objects."""

import io
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pygame
from numpy.typing import NDArray
lazy from PIL import Image as Pillow

from retroblood.errors import BadValueError, FileError
from retroblood.files import FilePath, read_bytes
from retroblood.level.tiled import load_map
from retroblood.level.tiled.frame import rim_of
from retroblood.level.tiled.layout import Points
from retroblood.level.tiled.model import (
    Image,
    ImageLayer,
    Inherited,
    ObjectLayer,
    TiledMap,
    TileLayer,
)
from retroblood.level.tiled.placement import Placement, place_in_cell, place_tile_object

MOST_PIXELS = 8192 * 8192
MOST_PIXELS_A_SIDE = 32_767
MOST_IMAGE_BYTES = 128 * 2**20
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TGA")

type Blit = tuple[pygame.Surface, tuple[int, int]]


def draw_map(path: FilePath) -> tuple[pygame.Surface, tuple[int, int]]:
    """The map's visible layers, and the map pixel of the picture's top left corner."""
    tiled_map = load_map(path)
    rim = rim_of(tiled_map)
    low, high = np.floor(rim.min(axis=0)), np.ceil(rim.max(axis=0))
    _check_size(tiled_map.name, high - low)
    artist = _Artist(tiled_map)
    layers = [(layer, artist.blits(layer)) for layer in tiled_map.layers if layer.own.visible]
    # Tall tiles and objects stick out of the map.
    rects = [(place, image.get_size()) for _, blits in layers for image, place in blits]
    area = pygame.Rect(low.tolist(), (high - low).tolist()).unionall(rects)
    _check_size(tiled_map.name, np.array(area.size, float))
    surface = pygame.Surface(area.size, pygame.SRCALPHA)
    if tiled_map.background:
        surface.fill(artist.color(tiled_map.background))
    for layer, blits in layers:
        if isinstance(layer, ImageLayer) and blits:
            blits = list(_repeated(blits[0], layer.repeats, area))
        surface.fblits([(image, (x - area.x, y - area.y)) for image, (x, y) in blits])
    return surface, area.topleft


def _check_size(name: object, size: Points) -> None:
    if size.prod() > MOST_PIXELS or size.max() > MOST_PIXELS_A_SIDE:
        raise BadValueError(
            f"{name}: needs a picture of {size[0]:,.0f} x {size[1]:,.0f} pixels,"
            f" and the limit is {MOST_PIXELS_A_SIDE:,} a side and {MOST_PIXELS:,} in all"
        )


def _repeated(blit: Blit, repeats: tuple[bool, bool], area: pygame.Rect) -> Iterator[Blit]:
    image, place = blit
    xs, ys = (
        range(start - (start - at) % step, end, step) if repeat else [at]
        for repeat, at, step, start, end in zip(
            repeats, place, image.get_size(), area.topleft, area.bottomright, strict=True
        )
    )
    # A row at a time, since a tiny pattern would otherwise be millions of blits.
    row = pygame.Surface((xs[-1] - xs[0] + image.get_width(), image.get_height()), pygame.SRCALPHA)
    row.fblits([(image, (x - xs[0], 0)) for x in xs])
    return ((row, (xs[0], y)) for y in ys)


class _Artist:
    def __init__(self, tiled_map: TiledMap) -> None:
        self.map = tiled_map
        self.images: dict[Image, pygame.Surface] = {}

    def blits(self, layer: TileLayer | ObjectLayer | ImageLayer) -> list[Blit]:
        if isinstance(layer, TileLayer):
            return self._cells(layer)
        if isinstance(layer, ObjectLayer):
            return list(self._objects(layer))
        if layer.image is None:
            return []
        image = self._dyed(self._image(layer.image), layer.own)
        return [(image, self._rounded(np.array([layer.own.offset]))[0])]

    def color(self, text: str) -> pygame.Color:
        """Tiled writes alpha first, or not at all."""
        digits = text.removeprefix("#")
        try:
            return pygame.Color(f"#{digits[-6:]}{digits[:-6]}")
        except ValueError:
            raise BadValueError(
                f"{self.map.name}: the colour {text[:20]!r} must be #RRGGBB or #AARRGGBB"
            ) from None

    def _cells(self, layer: TileLayer) -> list[Blit]:
        layout = self.map.layout
        ys, xs = np.nonzero(layer.gids)
        boxes = layout.boxes(np.stack([xs, ys], -1) + layer.start) + np.array(layer.own.offset)
        across, down = self.map.render_order.split("-")
        sense = np.ones(2, int)
        if layout.orientation == "orthogonal":
            sense = np.array([1 if across == "right" else -1, 1 if down == "down" else -1])
        order = np.lexsort((boxes * sense).T)
        looks = [self._look(gid, place_in_cell(self.map, gid), layer.own) for gid in layer.used]
        which = np.searchsorted(layer.used, layer.gids[ys, xs][order])
        corners = np.array([corner for _, corner in looks]).reshape(-1, 2)
        places = self._rounded(boxes[order] + corners[which])
        return [(looks[each][0], place) for each, place in zip(which.tolist(), places, strict=True)]

    def _objects(self, layer: ObjectLayer) -> Iterator[Blit]:
        things = [thing for thing in layer.objects if thing.gid and thing.visible]
        if layer.sorted_by_y:
            things.sort(key=lambda thing: float(self.map.layout.project(thing.position)[1]))
        for thing in things:
            image, corner = self._look(thing.gid, place_tile_object(self.map, thing), layer.own)
            yield image, self._rounded(corner + np.array([layer.own.offset]))[0]

    def _rounded(self, places: Points) -> list[tuple[int, int]]:
        if (np.abs(places) > 2**29).any():
            raise BadValueError(f"{self.map.name}: has a picture over {2**29:,} pixels away")
        return list(map(tuple, np.floor(places + 0.5).astype(int).tolist()))

    def _look(self, gid: int, at: Placement, own: Inherited) -> tuple[pygame.Surface, Points]:
        """A tile's picture as it is drawn, and where its top left corner goes."""
        image = self._tile(gid)
        if image.get_size() != at.size:
            # The file gave a wrong size or none. The picture stands on the same corner.
            grown = np.subtract(image.get_size(), at.size) * (0.5, -0.5)
            at = replace(at, size=image.get_size(), center=at.center + np.abs(at.matrix) @ grown)
        _check_size(self.map.name, np.ptp(at.corners, axis=0) + 1)
        image = pygame.transform.scale(image, np.round(np.hypot(*at.matrix) * at.size).tolist())
        image = pygame.transform.flip(image, False, bool(np.linalg.det(at.matrix) < 0))
        degrees = math.degrees(math.atan2(at.matrix[1, 0], at.matrix[0, 0]))
        image = pygame.transform.rotate(image, -degrees)
        return self._dyed(image, own), at.center - np.array(image.get_size()) / 2

    def _tile(self, gid: int) -> pygame.Surface:
        tileset, number = self.map.locate(gid)
        if (first_frame := tileset.tile(number).first_frame) is not None:
            number = first_frame
        tile = tileset.tile(number)
        width, height = tile.size
        if tile.image:
            sheet = self._image(tile.image)
            x, y = tile.image_corner
            if tile.size == tile.image.size or not all(tile.image.size):
                return sheet
        elif tileset.image:
            sheet = self._image(tileset.image)
            room = sheet.get_width() - tileset.margin + tileset.spacing
            row, column = divmod(number, max(1, room // (width + tileset.spacing)))
            x = tileset.margin + column * (width + tileset.spacing)
            y = tileset.margin + row * (height + tileset.spacing)
        else:
            return pygame.Surface((0, 0), pygame.SRCALPHA)
        if min(x, y) < 0 or x + width > sheet.get_width() or y + height > sheet.get_height():
            return pygame.Surface((0, 0), pygame.SRCALPHA)
        return sheet.subsurface((x, y, width, height))

    def _dyed(self, image: pygame.Surface, own: Inherited) -> pygame.Surface:
        dyes = [self.color(tint) for tint in own.tints]
        if own.opacity < 1:
            dyes.append(pygame.Color(255, 255, 255, round(255 * own.opacity)))
        image = image.copy() if dyes else image
        for dye in dyes:
            image.fill(dye, special_flags=pygame.BLEND_RGBA_MULT)
        return image

    def _image(self, image: Image) -> pygame.Surface:
        if image not in self.images:
            pixels = self._decode(image)
            if image.color_key:
                pixels[(pixels[..., :3] == self.color(image.color_key)[:3]).all(axis=-1)] = 0
            height, width, _ = pixels.shape
            # In the channel order of a plain surface, which SDL blends fastest.
            data = pixels[..., [2, 1, 0, 3]].tobytes()
            self.images[image] = pygame.image.frombytes(data, (width, height), "BGRA")
        return self.images[image]

    def _decode(self, image: Image) -> NDArray[np.uint8]:
        if image.path is None:
            raise BadValueError(f"{self.map.name}: embedded images are not read; link to a file")
        try:
            data = read_bytes(image.path, MOST_IMAGE_BYTES)
        except FileError as error:
            raise FileError(f"{self.map.name}: needs the image {error}") from error
        try:
            with Pillow.open(io.BytesIO(data), formats=_FORMATS) as picture:
                return np.array(picture.convert("RGBA"))
        except (OSError, ValueError, SyntaxError, Pillow.DecompressionBombError) as error:
            raise BadValueError(
                f"{self.map.name}: its image {image.path} is damaged, too large,"
                f" or none of {', '.join(_FORMATS)}"
            ) from error
