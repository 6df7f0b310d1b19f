"""Levels that share no objects can be built and played in threads of their own."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from playing import VIEWS, pixels
from rooms import fight, frame, room

import retroblood as rb
from retroblood.render.stamps import stamps_for


@pytest.fixture
def restless_threads():
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(usual)


@pytest.mark.usefixtures("restless_threads")
@pytest.mark.parametrize("view", VIEWS)
def test_threads_get_the_pictures_that_each_would_alone(view):
    def picture(seed):
        return pixels(frame(fight(rb.Blood(room(view), seed=seed))))

    alone = [picture(seed) for seed in range(4)]
    stamps_for.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        assert np.array_equal(list(pool.map(picture, range(4))), alone)
