"""The rules on hidden checks that need computing (rules 8.1 and 8.6)."""

from collections import Counter
from collections.abc import Sequence

Count = tuple[int, int]  # The tests that passed, and all of them.


def allows_hidden_checks(rules: str) -> bool:
    """Tell whether a round under this text of the rules may have any."""
    return "\n## 8. Hidden checks\n" in rules


def agreed_count(counts: Sequence[Count]) -> Count:
    """Return the count that most runs gave. Of several, it is the one with most tests passed."""
    runs = Counter(counts)
    return max(runs, key=lambda count: (runs[count], count[0], -count[1]))
