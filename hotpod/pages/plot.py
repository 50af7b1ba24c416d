"""Where judges' points fall on a line. Positions are percentages, so the plot fits any width."""

from dataclasses import dataclass

# Neighbours take turns among these heights, so that equal points hide nobody.
_LANES = [32, 13, 51]


@dataclass(frozen=True)
class Dot:
    judge: int
    points: int
    x: str
    y: int


@dataclass(frozen=True)
class Plot:
    dots: list[Dot]
    median_x: str | None


@dataclass(frozen=True)
class Scale:
    least: int
    most: int

    def x(self, points: float) -> str:
        return f"{(points - self.least) / (self.most - self.least):.1%}"

    @property
    def ticks(self) -> list[tuple[int, str]]:
        """The positions of an entry with 1, 4, 7 and 10 on every criterion."""
        return [(self.least * score, self.x(self.least * score)) for score in (1, 4, 7, 10)]

    def plot(self, points_by_judge: dict[int, int], median: float | None) -> Plot:
        ordered = sorted(points_by_judge.items(), key=lambda item: item[1])
        dots = [
            Dot(judge, points, self.x(points), _LANES[index % len(_LANES)])
            for index, (judge, points) in enumerate(ordered)
        ]
        return Plot(dots, None if median is None else self.x(median))
