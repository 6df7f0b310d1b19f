"""The names that a layer, object or tile answers to."""

from retroblood.level.tiled.fields import Fields
from retroblood.level.tiled.model import Labels

_FALSE = ("false", "no", "none", "off", "0", "0.0")
# The value of such a property is as good as a class: type=wall, terrain=water.
_CLASS_LIKE = ("type", "class", "kind", "terrain", "material", "surface")


def read_properties(fields: Fields) -> dict[str, str]:
    """Custom properties as text, but for nested ones."""
    values = fields.values.get("properties")
    if not isinstance(values, dict):  # as it was before Tiled 1.2
        values = {
            each.text("name"): each.values.get("value", "")
            for each in fields.children("properties", "property")
            if each.text("type") != "class"
        }
    return {
        str(key): str(value).lower() if isinstance(value, bool) else str(value).strip()
        for key, value in values.items()
        if isinstance(value, str | int | float)
    }


def make_labels(names: Labels, properties: dict[str, str]) -> Labels:
    labels = list(names)
    for key, value in properties.items():
        labels.append(f"{key}={value}")
        if key.casefold() in _CLASS_LIKE:
            labels.append(value)
        elif value.casefold() not in _FALSE:
            labels.append(key)
    return tuple(dict.fromkeys(filter(None, map(str.strip, labels))))


def read_class(fields: Fields) -> str:
    """An object's or a tile's class, which only Tiled 1.9 saved under that name."""
    return fields.text("class") or fields.text("type")
