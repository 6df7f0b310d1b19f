import numpy as np
import pytest
from palette_samples import BLUE, CRYPT, FEW, GREEN, GREY, LEVELS, MONSTERS, RED

from retroblood import Error
from retroblood.assets import PALETTES
from retroblood.config.kinds import BUILT_IN_KINDS
from retroblood.palette import LightTable, Palette, Translation, check_survival


def outcome(result):
    return {(failure.kind, failure.file): failure.became_name for failure in result.failures}


def test_the_shared_red_turns_grey_through_the_skeleton():
    result = check_survival(LEVELS, MONSTERS, blood="224-239")
    assert outcome(result) == {
        ("table", "skeleton"): "grey",
        ("table", "charred"): "dark grey",
        ("table", "wraith"): "pale blue",
        ("table", "ghoul"): "one flat red",
        ("table", "plague"): "green",
        ("table", "fiend"): "yellow",
    }
    assert all(failure.indices == tuple(range(224, 240)) for failure in result.failures)


def test_48_to_59_survives_every_table_but_is_red_on_one_level():
    assert check_survival(CRYPT, MONSTERS, blood="48-59").ok
    assert outcome(check_survival(LEVELS, MONSTERS, blood="48-59")) == {
        ("palette", "ossuary"): "khaki",
        ("palette", "caves"): "brown",
        ("palette", "furnace"): "mauve",
    }
    assert not check_survival(LEVELS["ossuary"], blood="48-59")


def test_step_12_goes_black_in_shadow_and_step_8_does_not():
    def start_at(step):
        move = Translation.moving("48-59", range(224 + step, 240))
        return check_survival(LEVELS, MONSTERS, blood="48-59", after=move)

    late = start_at(12)
    assert outcome(late) == {("shadow", level): "black" for level in LEVELS}
    assert {failure.level for failure in late.failures} == {4}
    assert late.fix.safe_step == 8
    assert start_at(8).ok


def test_the_final_remap_passes_everywhere():
    composed = [table.with_blood("48-59", "232-239") for table in MONSTERS.values()]
    result = check_survival(LEVELS, composed, blood="48-59")
    assert result.ok and result.survives.shape == (4, 6)


@pytest.mark.parametrize("blood", ["224-239", "48-59", "59-48", "236-239", "232", None])
def test_the_fix_passes(blood):
    fix = check_survival(LEVELS, MONSTERS, blood=blood).fix
    assert set(fix.paint) <= set(range(48, 64)) <= set(fix.untouched)
    assert fix.shared_run == tuple(range(224, 240))
    assert check_survival(LEVELS, MONSTERS, blood=fix.paint, after=fix.table).ok


def test_every_proposed_fix_passes_on_shuffled_games():
    random = np.random.default_rng(5)
    runs, fixed = [RED, RED[::-1], GREEN, BLUE, GREY], 0
    for _ in range(60):
        shared = [runs[pick] for pick in random.integers(5, size=5)]
        palettes = [
            Palette(np.vstack([[[0] * 3] * 16, runs[random.integers(5)], *shared])) for _ in "abc"
        ]
        tables = [
            Translation.moving(range(old, old + 16), range(new, new + 16))
            for old, new in 16 * random.integers(1, 7, (2, 2))
        ]
        start, color = random.integers(16, 100), random.choice(["red", "green", "blue"])
        fix = check_survival(palettes, tables, blood=range(start, start + 8), color=color).fix
        if fix and fix.table:
            assert check_survival(palettes, tables, blood=fix.paint, after=fix.table, color=color)
            fixed += 1
    assert fixed > 20


def test_there_is_no_fix_without_a_shared_red():
    fix = check_survival([CRYPT, Palette(np.tile(GREY, (16, 1)))], blood="224-239").fix
    assert fix.table is None and "No index is red" in fix.advice[-1]


def test_the_best_ramp_avoids_what_the_tables_touch():
    result = check_survival(CRYPT, MONSTERS)
    assert result.ok and set(result.blood) <= set(range(48, 64)) and len(result.blood) >= 12
    result = check_survival(LEVELS)
    assert result.ok and set(result.blood) <= set(range(224, 240))
    assert check_survival(Palette(FEW)).blood[0] == 1


@pytest.mark.parametrize(("color", "first"), [("green", 160), ("#183282", 176), ("yellow", 192)])
def test_any_colour_of_blood(color, first):
    run = range(first, first + 16)
    found = check_survival(LEVELS, color=color)
    assert found.ok and set(found.blood) <= set(run)
    assert check_survival(LEVELS, blood=run).ok
    reddened = check_survival(LEVELS, {"t": Translation.moving(run, "224-239")}, blood=run)
    assert outcome(reddened) == {("table", "t"): "red"}


@pytest.mark.parametrize(
    ("ranges", "indices"),
    [("50:50=166:166", (50,)), ("48:49=0:0", (48, 49)), ("48:59=228:237", None)],
)
def test_only_the_shades_that_change_colour_are_blamed(ranges, indices):
    result = check_survival(CRYPT, ranges, blood="48-59")
    assert [failure.indices for failure in result.failures] == ([indices] if indices else [])


@pytest.mark.parametrize("kind", ["red", "green", "blue", "black", "yellow"])
def test_colour_names_mean_the_built_in_kinds(kind):
    result = check_survival(LEVELS, color=kind)
    assert result.ok and result.color_name == kind
    assert result.color == "#" + bytes(BUILT_IN_KINDS[kind].color).hex()


def test_a_short_palette_fails_without_spoiling_the_search():
    result = check_survival({"few": Palette(FEW), **LEVELS})
    assert set(result.blood) <= set(range(224, 240))
    assert outcome(result) == {("palette", "few"): "nothing, past the palette's end"}


def test_a_dark_floor_lets_blood_start_later():
    assert not check_survival(CRYPT, blood="235-239")
    assert check_survival(CRYPT, blood="235-239", floor="26-29")


def test_given_lights_are_used():
    rows = LightTable.from_runs(CRYPT).rows.copy()
    rows[3:, 224:240] = 0
    (failure,) = check_survival(CRYPT, blood="224-239", lights=LightTable(rows)).failures
    assert (failure.kind, failure.level) == ("shadow", 3)


def test_doom(corpus):
    result = check_survival(
        corpus / "palettes/freedoom/playpal.lmp",
        corpus / "tables/woof",
        blood="176-191",
        lights=corpus / "tables/freedoom/colormap.lmp",
    )
    names = [failure.became_name.split()[-1] for failure in result.failures]
    assert names == ["blue", "yellow", "grey", "green"] and result.light_levels == 32


def test_folders_are_sorted_by_content_and_bad_files_do_not_stop_the_batch(tmp_path):
    folder = tmp_path / "mod [v2]"
    (folder / "deep").mkdir(parents=True)
    CRYPT.save(folder / "deep" / "PLAYPAL", "raw")
    MONSTERS["ghoul"].save(folder / "ghoul.lmp")
    LightTable.from_runs(CRYPT).save(folder / "colormap.lmp")
    Palette(FEW).save(folder / "few.gpl")
    for name in ("README.txt", "notes.md", "broken.pal"):
        (folder / name).write_bytes(b"hello")
    result = check_survival(folder, folder, blood="48-59")
    assert list(result.palettes) == [str(folder / "deep" / "PLAYPAL")]
    assert list(result.tables) == [str(folder / "ghoul.lmp")]
    assert [e.file for e in result.errors] == [str(folder / "broken.pal"), str(folder / "few.gpl")]
    assert "index 59 is out of range" in result.errors[1].message
    assert not result.failures and not result.ok


def test_wildcards_and_progress():
    calls = []
    result = check_survival(str(PALETTES / "c*.pal"), progress=lambda *call: calls.append(call))
    assert len(result.palettes) == 2 and calls == [(1, 2), (2, 2)]


@pytest.mark.parametrize(
    ("options", "says"),
    [
        ({"palettes": []}, "empty"),
        ({"palettes": [5]}, "path or a Palette"),
        ({"tables": CRYPT}, "path or a Translation"),
        ({"blood": "48-300"}, "300"),
        ({"color": "gore"}, "gore"),
        ({"runs": "a-b"}, "runs"),
        ({"bits": 7}, "bits"),
    ],
)
def test_bad_arguments(options, says):
    with pytest.raises(Error, match=says):
        check_survival(**{"palettes": PALETTES} | options)
