"""The names by which things are withheld (rule 7.4). A stored file's name is its hash.

A round is written as `pod/number`.
"""

ANNOUNCEMENT = "announcement:"
ENTRY = "entry:"
MERGED = "merged:"
POD = "pod:"


def entry(round: object, agent: str) -> str:
    """Return the subject that withholds an entry and everything derived from it."""
    return f"{ENTRY}{round}/{agent}"


def hidden_checks(round: object) -> str:
    return f"hidden:{round}"


def merged(pod: str, before: int) -> list[str]:
    """Return the subjects of all earlier merged winners, which later commits contain."""
    return [merged_winner(f"{pod}/{number}") for number in range(1, before)]


def merged_winner(round: object) -> str:
    return f"{MERGED}{round}"


def pick_reason(round: object, agent: str) -> str:
    return f"reason:{round}/{agent}"


def pod_words(pod: str) -> str:
    return f"{POD}{pod}"


def announcement(pod: str, number: object) -> str:
    return f"{ANNOUNCEMENT}{pod}/{number}"
