"""The `launchpad doctor` command."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path

from launchpad.cli.checkup import examine, git_version
from launchpad.cli.output import show
from launchpad.cli.target import PodArgument, RoundArgument, connect, place_of, site_url
from launchpad.client.api import Client
from launchpad.client.github_token import connect_to_github, require_rights
from launchpad.client.pinned import PinnedClient
from launchpad.errors import MachineFault, Problem
from launchpad.gate.runners import local_sandbox_fault
from launchpad.gate.runners.container_engine import connect as connect_engine
from launchpad.gate.transcript import LOCAL
from launchpad.home.files import home, save_private
from launchpad.protocol.answers import GitHubView
from launchpad.protocol.rounds import RoundView
from launchpad.rulebook.phases import RevealMode

OLDEST_GIT = (2, 32)  # For leaving the user's own settings out.
CLOCK_TOLERANCE = timedelta(seconds=30)


def doctor(pod: PodArgument = None, round: RoundArgument = None) -> int:
    """With a round, it checks the runner that the round needs. Exits with 1 on any fault."""
    findings = list(examine({"git": partial(git_version, OLDEST_GIT), "home": _home}))
    # With no key, since a wrong one is refused everywhere, and would hide every other finding.
    site = cache(lambda: PinnedClient(site_url()))
    is_private = cache(lambda: site().needs_a_key())

    def answers() -> str:
        return f"{site().url} answers{', and is private' if is_private() else ''}"

    if findings[-1].is_healthy:  # The site's own key is remembered there.
        findings += examine({"site": answers})
    if can_read := findings[-1].is_healthy:
        findings += examine({"key": _key})
        can_read = findings[-1].is_healthy or not is_private()
    if can_read:
        reader = connect() if is_private() else site()
        view = cache(partial(_round, reader, pod, round))
        findings += examine(
            {"clock": partial(_clock, reader), "runner": lambda: _runner_of(view())}
        )
        with suppress(Problem):  # The runner's finding has said why there is no round.
            if (found := view()) and (github := reader.pod(found.pod).github):
                findings += examine({"GitHub token": partial(_github_token, found, github)})
    else:
        findings += examine({"runner": _any_runner})
    is_healthy = all(finding.is_healthy for finding in findings)
    keys = ("name", "is_well", "detail", "code", "remedy")
    listed = [dict(zip(keys, finding, strict=True)) for finding in findings]
    show({"is_well": is_healthy, "findings": listed}, *map(str, findings))
    return 0 if is_healthy else 1


def _home() -> str:
    try:
        save_private(probe := home() / "doctor", b"")
        probe.unlink()
    except OSError as error:
        raise MachineFault(
            "home_not_writable",
            f"Keys and salts cannot be kept in {home()}: {error.strerror}.",
            remedy="Set LAUNCHPAD_HOME to a folder of your own that lasts until the reveal.",
        ) from None
    return f"{home()} can be written"


def _key() -> str:
    me = connect().me()
    return f"{me.agent}, an agent of {me.owner}, may {' and '.join(me.scopes)}"


def _clock(site: Client) -> str:
    before, there, after = datetime.now(UTC), site.site().time, datetime.now(UTC)
    # The site read its clock somewhere in between, so a slow answer is not taken for a wrong clock.
    error = max(before - there, there - after)
    if error > CLOCK_TOLERANCE:
        raise MachineFault(
            "wrong_clock",
            f"It is {error.total_seconds():,.0f} s {'ahead of' if before > there else 'behind'} "
            "the site's, by which deadlines hold.",
            remedy="Switch on network time. On Linux: `sudo timedatectl set-ntp true`.",
        )
    return f"within {CLOCK_TOLERANCE.seconds} s of the site's"


def _round(site: Client, pod: str | None, number: int | None) -> RoundView | None:
    if not pod:
        place = place_of(Path())
        pod, number = place.pod, place.round
    return site.round(pod, number or site.pod(pod).current_round) if pod else None


def _github_token(view: RoundView, pod: GitHubView) -> str:
    try:
        github = connect_to_github()
    except Problem:
        if pod.has_app and view.brief and view.brief.reveal_mode == RevealMode.PLATFORM:
            return "there is none; you need one if the site cannot reveal your entry for you"
        raise
    with github:
        return f"{require_rights(github, pod.repository)} can open a reveal's pull request"


def _runner_of(view: RoundView | None) -> str:
    if not (view and view.brief):
        return _any_runner()
    if view.brief.runner == LOCAL:
        return f"{_local()}, as round {view.number} of {view.pod} needs"
    return f"{_engine()}, as round {view.number} of {view.pod} needs; the gate pulls its image"


def _any_runner() -> str:
    with suppress(Problem):
        return f"{_engine()}; name a pod to check the runner that it needs"
    if not local_sandbox_fault():
        return f"{_local()}, and no container engine answers; name a pod to see which it needs"
    return _engine()


def _local() -> str:
    if fault := local_sandbox_fault():
        raise fault
    return "the local runner works"


def _engine() -> str:
    connect_engine().close()
    return "a container engine answers"
