"""`hotpod races`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hotpod.cli.race import CrossTestsOption, DataOption, JsonOption, load_races, show_race
from hotpod.race.base import repository_of
from launchpad.cli.output import show
from launchpad.errors import NotFound
from launchpad.git.worktree import Worktree

if TYPE_CHECKING:
    from hotpod.race.models import Race

LATEST = "By default, this repository's latest race."
NumberArgument = Annotated[int | None, Argument(metavar="[N]", min=1, max=10**9, help=LATEST)]


def list_races(data: DataOption = None, as_json: JsonOption = False) -> None:
    repository = _repository_here()
    load_races(data, as_json=as_json)
    from hotpod.race.models import Race
    from hotpod.race.results import state_of

    races = [
        {"race": race.number, "state": state_of(race), "title": race.round.title}
        for race in Race.objects.filter(repository=repository)
    ]
    lines = ["{race}. {title} ({state})".format(**race) for race in races]
    show({"races": races}, *lines or ["No race has run on this repository."])


def show_one(
    number: NumberArgument = None, data: DataOption = None, as_json: JsonOption = False
) -> None:
    show_race(_load_race(number, data, as_json=as_json))


def resume(
    number: NumberArgument = None,
    cross_tests: CrossTestsOption = True,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """No agent runs again. The work of those that had finished is scored."""
    race = _load_race(number, data, as_json=as_json)
    from hotpod.race.racing import resume_race

    resume_race(race, Worktree.containing(Path()), cross_tests=cross_tests)
    show_race(race)


def open_one(number: NumberArgument = None, data: DataOption = None) -> None:
    """It serves the races' private site on loopback, and prints a link that signs you in."""
    race = _load_race(number, data, as_json=False)
    from hotpod.race.serving import serve_for_the_pick

    serve_for_the_pick(race, lambda: show_race(race))


def pick(
    letter: str,
    number: Annotated[
        int | None, Option("--race", metavar="N", min=1, max=10**9, help=LATEST)
    ] = None,
    reason: Annotated[
        str, Option(help="To overrule a model, name a criterion, as in 'Correctness: ...'.")
    ] = "",
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """The pick is final. It names the agents, and saves the race's evidence. It merges nothing."""
    race = _load_race(number, data, as_json=as_json)
    from hotpod.race import picking

    picking.pick(race, letter, reason)
    show_race(race)


def judge(
    endpoint: Annotated[
        str, Option(metavar="URL", envvar="LAUNCHPAD_MODEL_URL", help="An OpenAI-compatible API.")
    ],
    model: Annotated[str, Option(metavar="NAME", envvar="LAUNCHPAD_MODEL")],
    number: NumberArgument = None,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """The entries' changes are sent to the endpoint. Its key is read from LAUNCHPAD_MODEL_KEY."""
    race = _load_race(number, data, as_json=as_json)
    from hotpod.race.serving import judge_by_model

    judge_by_model(race, [f"--endpoint={endpoint}", f"--model={model}"])
    show_race(race)


def standings(data: DataOption = None, as_json: JsonOption = False) -> None:
    repository = _repository_here()
    load_races(data, as_json=as_json)
    from hotpod.race.standings import describe_standings, runs_on, standings_of

    found = standings_of(runs_on(repository))
    show(found, *describe_standings(found))


def _repository_here() -> str:
    return repository_of(Worktree.containing(Path()))


def _load_race(number: int | None, data: Path | None, *, as_json: bool) -> "Race":
    repository = _repository_here()
    load_races(data, as_json=as_json)
    from hotpod.race.models import Race
    from hotpod.race.picking import publish_result

    races = Race.objects.filter(repository=repository)
    if not (race := (races.filter(number=number) if number else races).last()):
        raise NotFound(
            "no_such_race",
            f"This repository has no race{f' {number}' if number else ''}.",
            remedy="`hotpod races list` lists them. If the race had --data, give that again.",
        )
    publish_result(race)
    return race
