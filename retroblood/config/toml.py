"""Settings as a TOML file."""

import json
import tomllib
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import asdict, fields
from typing import Any

from retroblood import checks, files
from retroblood.config.kinds import BUILT_IN_KINDS, Kind
from retroblood.config.presets import BUILT_IN_PRESETS, Preset
from retroblood.errors import BadValueError, Error

MAX_BYTES = 1 << 20
_NONE = "none"  # TOML has no null
_OPTIONAL = ("recolor", "floor_brightness", "block_cap", "lifetime")
_KIND_FIELDS = ("color", "indices", "solid")


def _table(name: str, value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise checks.wrong_type(name, value, f"a table, headed [{name}]")
    return dict(value)


def _kind(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    return Kind(**{checks.choice("kind field", key, _KIND_FIELDS): value[key] for key in value})


def _kinds(tables: Any) -> dict[str, Any]:
    kinds = {}
    for name, kind in _table("kinds", tables).items():
        try:
            kinds[name] = _kind(kind)
        except Error as error:
            raise BadValueError(f"in [kinds.{name}]: {error}") from None
    return kinds


def _presets(tables: Any) -> dict[str, Preset]:
    presets = dict(BUILT_IN_PRESETS)
    for name, table in _table("presets", tables).items():
        overrides = {key: _kind(value) for key, value in _table(f"presets.{name}", table).items()}
        try:
            base = presets.get(name, Preset())
            if "like" in overrides:
                bases = presets | BUILT_IN_PRESETS
                base = bases[checks.choice("preset", overrides.pop("like"), bases)]
            presets[name] = base.but(**overrides)
        except Error as error:
            raise BadValueError(f"in [presets.{name}]: {error}") from None
    return presets


def read_settings[T](path: files.FilePath, build: Callable[..., T]) -> T:
    data = files.read_bytes(path, MAX_BYTES)
    try:
        # An accent pasted from elsewhere may be a separate character, and names must still match.
        settings = tomllib.loads(unicodedata.normalize("NFC", data.decode("utf-8-sig")))
        for name in _OPTIONAL:
            if str(settings.get(name)).lower() == _NONE:
                settings[name] = None
        settings |= {
            name: _kind(settings[name]) for name in ("kind", "recolor") if name in settings
        }
        settings["kinds"] = _kinds(settings.get("kinds", {}))
        settings["presets"] = _presets(settings.get("presets", {}))
        return build(**settings)
    except UnicodeDecodeError:
        raise BadValueError(f"{path}: not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise BadValueError(f"{path}: its lists or tables are nested too deeply") from None
    except (ValueError, TypeError) as error:
        raise BadValueError(f"{path}: {error}") from None


def _value(value: Any) -> str:
    if isinstance(value, Kind):
        return "{" + ", ".join(_lines({k: v for k, v in asdict(value).items() if v})) + "}"
    return json.dumps(_NONE if value is None else value, ensure_ascii=False).replace(
        "\x7f", r"\u007f"
    )


def _key(name: str) -> str:
    return name if name.isascii() and name.isidentifier() else _value(name)


def _lines(values: Mapping[str, Any]) -> list[str]:
    return [f"{_key(name)} = {_value(value)}" for name, value in values.items()]


def _preset_lines(name: str, preset: Preset) -> list[str]:
    # A function cannot be written, but a built-in one comes back with its preset.
    update = preset["update"]
    like = next((n for n, p in BUILT_IN_PRESETS.items() if p["update"] is update), None)
    if like is None:
        raise checks.wrong_value(f"presets[{name!r}]", update, "free of functions to be saved")
    known = BUILT_IN_PRESETS[like].keys() - {"update"}
    values = {key: value for key, value in preset.items() if key in known and value is not None}
    return ["", f"[presets.{_key(name)}]", *_lines({"like": like} | values)]


def settings_text(config: Any) -> str:
    settings = {setting.name: getattr(config, setting.name) for setting in fields(config)}
    kinds, presets = settings.pop("kinds"), settings.pop("presets")
    lines = _lines(settings)
    if own := {name: kind for name, kind in kinds.items() if BUILT_IN_KINDS.get(name) != kind}:
        lines += ["", "[kinds]", *_lines(own)]
    for name, preset in presets.items():
        if BUILT_IN_PRESETS.get(name) != preset:
            lines += _preset_lines(name, preset)
    return "\n".join(lines) + "\n"
