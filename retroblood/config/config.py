"""Every setting, checked as it is set."""

from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import dataclass, field, fields
from typing import Any

from retroblood import checks, files
from retroblood.config.kinds import BUILT_IN_KINDS, Kind, name_or_kind
from retroblood.config.presets import BUILT_IN_PRESETS, Check, Preset
from retroblood.errors import BadValueError, unknown_name
lazy from retroblood.config.toml import read_settings, settings_text

LOOKS = ("painted", "glossy", "grim", "thick", "anatomy")
GORE = {"none": 0.0, "light": 0.5, "normal": 1.0, "heavy": 2.0, "torrents": 4.0}


def _number(low: float, high: float) -> Check:
    return lambda name, value: checks.number(name, value, low, high)


def _whole(low: int, high: int) -> Check:
    return lambda name, value: checks.whole(name, value, low, high)


def _or_none(check: Check) -> Check:
    return lambda name, value: None if value is None else check(name, value)


def _gore(name: str, value: Any) -> float:
    if isinstance(value, str):
        return GORE[checks.choice(name, value, GORE)]
    return checks.number(name, value, 0, 8)


def _as_kind(name: str, value: Any) -> Kind:
    return value if isinstance(value, Kind) else Kind(checks.color(name, value))


def _as_preset(name: str, value: Any) -> Preset:
    return checks.instance(name, value, Preset)


class Table(MutableMapping[str, Any]):
    """Named records, checked as they are added. A name stays, since stains may use it."""

    def __init__(self, config: Config, name: str, records: Mapping[str, Any]) -> None:
        self._config, self._name, self.data = config, name, dict(records)

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return repr(self.data)

    def __setitem__(self, key: str, record: Any) -> None:
        self.update({checks.text(f"a name in {self._name}", key): record})

    def __delitem__(self, key: str) -> None:
        raise BadValueError(f"{self._name}[{key!r}] cannot be deleted: assign another in its place")

    def __or__(self, records: Mapping[str, Any]) -> dict[str, Any]:
        return {**self.data, **records}

    def update(self, records: Any = (), /, **more: Any) -> None:
        self._config.update(**{self._name: dict(records, **more)})


def _setting(default: Any, check: Check) -> Any:
    return field(default=default, metadata={"check": check})


def _table(built_in: Mapping[str, Any], check: Check) -> Any:
    return field(metadata={"record": check, "built_in": built_in})


@dataclass(init=False, kw_only=True)
class Config:
    """All settings. Change any in play; a refused value leaves the old one."""

    gore: float = _setting(1.0, _gore)
    kind: str | Kind = _setting("red", name_or_kind)
    recolor: str | Kind | None = _setting(None, _or_none(name_or_kind))
    look: str = _setting("painted", lambda name, value: checks.choice(name, value, LOOKS))
    pixel_size: int = _setting(1, _whole(1, 64))
    floor_brightness: tuple[float, float] | None = _setting(
        None, _or_none(lambda name, value: checks.span(name, value, 0, 255))
    )
    max_drops: int = _setting(4096, _whole(0, 1_000_000))
    block_cap: int | None = _setting(1300, _or_none(_whole(1, 1_000_000)))
    block_marks: int = _setting(80, _whole(1, 2048))
    gravity: float = _setting(16.0, _number(0, 500))
    drag: float = _setting(0.8, _number(0, 50))
    slant: float = _setting(1.0, _number(0, 2))
    pool_volume: int = _setting(600, _whole(0, 10_000))
    pool_time: float = _setting(15.0, _number(0, 120))
    print_tiles: float = _setting(8.0, _number(0, 100))
    wall_pooling: float = _setting(0.6, _number(0, 1))
    ceiling_pooling: float = _setting(0.4, _number(0, 1))
    drip_rate: float = _setting(1.0, _number(0, 20))
    dry_time: float = _setting(90.0, _number(1, 86_400))
    lifetime: float | None = _setting(None, _or_none(_number(0, 1e7)))
    fade_time: float = _setting(4.0, _number(0, 600))
    kinds: MutableMapping[str, Kind] = _table(BUILT_IN_KINDS, _as_kind)
    presets: MutableMapping[str, Preset] = _table(BUILT_IN_PRESETS, _as_preset)

    def __init__(self, /, **settings: Any) -> None:
        self.revision: int
        self.__dict__["revision"] = 0
        for setting in fields(self):
            default: Any = setting.default
            if "record" in setting.metadata:
                default = Table(self, setting.name, setting.metadata["built_in"])
            self.__dict__[setting.name] = default
        self.update(**settings)

    @classmethod
    def low_end(cls, **settings: Any) -> Config:
        """Fewer drops and marks, for slow machines and browsers."""
        return cls(
            **{"gore": 0.5, "max_drops": 400, "block_marks": 48, "block_cap": 800} | settings
        )

    @classmethod
    def load(cls, path: files.FilePath) -> Config:
        """Read settings, kinds and presets from a TOML file."""
        return read_settings(path, cls)

    def save(self, path: files.FilePath) -> None:
        """Write a TOML file that `load` reads."""
        files.write_bytes(path, settings_text(self).encode())

    def update(self, /, **settings: Any) -> None:
        """Change several settings, or none if any is refused. Kinds and presets are added."""
        rules = {setting.name: setting.metadata for setting in fields(self)}
        changed = {}
        for name, value in settings.items():
            if name not in rules:
                raise unknown_name("setting", name, rules)
            if "check" in rules[name]:
                changed[name] = rules[name]["check"](name, value)
            elif isinstance(value, Mapping):
                check = rules[name]["record"]
                changed[name] = getattr(self, name) | {
                    checks.text(f"a name in {name}", key): check(f"{name}[{key!r}]", each)
                    for key, each in value.items()
                }
            else:
                raise checks.wrong_type(name, value, "a dictionary of names")
        state = self.__dict__ | changed
        named = {name: state[name] for name in ("kind", "recolor")}
        named |= {f"kind in preset {name!r}:": p["kind"] for name, p in state["presets"].items()}
        for name, kind in named.items():
            if isinstance(kind, str):
                checks.choice(name, kind, state["kinds"])
        for name, value in changed.items():
            if "record" in rules[name]:
                getattr(self, name).data = value
            else:
                self.__dict__[name] = value
        self.__dict__["revision"] += 1

    def __setattr__(self, name: str, value: Any) -> None:
        self.update(**{name: value})

    def __delattr__(self, name: str) -> None:
        raise BadValueError(f"{name} cannot be deleted: assign another value in its place")

    def __copy__(self) -> Config:
        return Config(**{setting.name: getattr(self, setting.name) for setting in fields(self)})

    def resolve(self, kind: str | Kind) -> Kind:
        return (
            kind if isinstance(kind, Kind) else self.kinds[checks.choice("kind", kind, self.kinds)]
        )
