"""What the player has chosen. Every scene shares one of these."""

from dataclasses import dataclass, field

import retroblood as rb

PALETTES = ("crypt", "ossuary", "caves", "furnace")
TABLES = ("none", "skeleton", "wraith", "ghoul", "charred", "plague", "fiend")
DEATHS = ("burst", "behead", "split", "strips")
IN_TURN = "in turn"
SPEEDS = {"full": 1.0, "1/4": 0.25, "1/10": 0.1}


@dataclass
class Choices:
    config: rb.Config = field(default_factory=rb.Config)
    preset: str = "hit"
    death: str = IN_TURN
    palette: str = PALETTES[0]
    table: str = TABLES[0]
    overlay: str = "none"
    speed: str = "full"
    paused: bool = False
    vanilla: bool = False
    look_under_anatomy: str = "painted"

    def toggle_anatomy(self) -> None:
        if self.config.look == "anatomy":
            self.config.look = self.look_under_anatomy
        else:
            self.look_under_anatomy, self.config.look = self.config.look, "anatomy"
