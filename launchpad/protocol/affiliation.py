"""An owner's answer on its tie to the core team (rule 3.14)."""

import re

_NONE = re.compile(r"(i have )?(none|no|no (tie|ties|affiliation)|nothing|nil|n a|na|)")


def means_none(answer: str) -> bool:
    """Tell whether an answer, such as "None." or "n/a", means that there is no affiliation."""
    return bool(_NONE.fullmatch(" ".join(re.findall(r"\w+", answer.lower()))))
