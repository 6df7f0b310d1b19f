"""The one fight that every panel shows."""

import numpy as np
import pygame
from pictures import play

import retroblood as rb
from contact.sets import Set

SECONDS = {"in flight": 0, "fresh": 14, "dry": 120, "in gloom": 14}


def fight_in(place: Set, state: str = "fresh", **settings: object) -> rb.Blood:
    lights = place.palette and rb.LightTable.from_runs(place.palette)
    config = rb.Config(**settings)
    blood = rb.Blood(place.level, palette=place.palette, lights=lights, config=config, seed=11)
    across, down = place.level.projection.unit

    def spot(east: float, south: float) -> tuple[float, float]:
        return place.centre[0] + east * across, place.centre[1] + south * down

    for east, south, aim in ((-2, -0.6, (0.3, -1)), (1.4, -0.9, (1, -1)), (1, 0.6, (1, 0.2))):
        for _ in range(3):
            blood.spray(spot(east, south), aim)
            play(blood, 0.3)
    blood.kill(spot(2.4, -0.6), (0.4, -1))
    play(blood, 1)
    blood.kill(spot(0, 0), (1, -0.4))
    blood.spray(spot(-2.5, 1), (1, 0), "jet", count=16)
    play(blood, 0.25 + SECONDS[state] / 2)
    if state != "in flight":
        for step in range(60):
            blood.walk("hero", spot(step * 0.1 - 0.5, step * 0.035 * (place.level.view != "side")))
    play(blood, SECONDS[state] / 2)
    return blood


def stage(place: Set, state: str = "fresh", **settings: object) -> pygame.Surface:
    blood = fight_in(place, state, **settings)
    across, down = place.level.projection.unit
    frame, options = place.image.copy(), {}
    if state == "in gloom":
        y, x = np.ogrid[: frame.height, : frame.width]
        rows = 1 + np.hypot((x - place.centre[0]) / across, (y - place.centre[1]) / down) * 1.5
        options["pixel_light"] = rows = rows.clip(0, 15).astype(np.uint8)
        indices = pygame.surfarray.array2d(frame)
        pygame.surfarray.blit_array(frame, blood.lights.rows[rows.T, indices])
    blood.draw_stains(frame, **options)
    blood.draw_drops(frame, **options)
    return frame
