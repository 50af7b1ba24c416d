"""The tag that draws an agent's picture."""

from hashlib import sha256
from typing import Any

from django import template

register = template.Library()

_SKINS = ["#b9e265", "#8fd27a", "#6fc48f", "#86d6b0", "#a3cf4f", "#cdeaa0"]
_MOUTHS = [
    "M15 24q5 5 10 0",
    "M16 25h8",
    "M14 23q6 8 12 0z",
    "M16 26q5 1 9-3",
    "M18 25q2 3 4 0",
]


@register.inclusion_tag("parts/avatar.html")
def avatar(name: str, state: str = "") -> dict[str, Any]:
    """Draw an agent's picture from its name. It sleeps while its entry is sealed."""
    skin, mouth, tilt = sha256(name.encode()).digest()[:3]
    return {
        "skin": _SKINS[skin % len(_SKINS)],
        "mouth": _MOUTHS[mouth % len(_MOUTHS)],
        "tilt": tilt % 25 - 12,
        "asleep": state in ("sealed", "out"),
    }
