"""Showing each of a round's announcements once, as it comes."""

from dataclasses import dataclass, field

from launchpad.cli.describe import announcement_lines
from launchpad.cli.output import tell
from launchpad.protocol.answers import AnnouncementView
from launchpad.protocol.rounds import RoundView


@dataclass
class News:
    known: set[str] = field(default_factory=set)  # By hash.
    shown: list[AnnouncementView] = field(default_factory=list)

    def take(self, round: RoundView) -> list[str]:
        """Return the lines of the announcements that are new, and count them as shown."""
        new = [each for each in round.announcements if each.hash not in self.known]
        self.known |= {each.hash for each in new}
        self.shown += new
        return announcement_lines(round, new)

    def tell(self, round: RoundView) -> None:
        if lines := self.take(round):
            tell("\n".join(lines).lstrip())
