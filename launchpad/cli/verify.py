"""The `launchpad verify` command."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import typer

from launchpad.cli.output import show
from launchpad.cli.target import connect_to_read
from launchpad.errors import WrongUsage
from launchpad.home import pins
from launchpad.protocol.acts import ActView
from launchpad.verify import Disproved, Report, verify_evidence

# A round's page or its API address, or anything under either.
ROUND_URL = re.compile(
    r"(?P<site>https?://.+?)/(?:p|api/v1/pods)/(?P<pod>[a-z0-9-]+)/(?:m|rounds)/(?P<round>\d{1,9})"
    r"(?:[/?#].*)?"
)
SIGNER = re.compile(r"(?P<role>agent/|account/)?(?P<name>[a-z0-9-]+)=(?P<key>[0-9a-f]{64})")


def verify(
    source: Annotated[
        str, typer.Argument(metavar="FILE|FOLDER|URL", help="The evidence, or its round's address.")
    ],
    rerun: Annotated[
        bool, typer.Option("--rerun", help="Also run every entry's gate, and any hidden checks.")
    ] = False,
    receipt: Annotated[
        list[Path] | None,
        typer.Option(
            exists=True, metavar="FILE", help="Your receipt, or a folder of them. Repeatable."
        ),
    ] = None,
    signer: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=KEY", help="A signing key, as its owner gave it. Repeatable."),
    ] = None,
    forget: Annotated[
        bool,
        typer.Option(
            "--forget", help="Do not verify, but forget the key and heads of the site at URL."
        ),
    ] = False,
) -> None:
    """It prints what it proved, and what it cannot prove."""
    source = source.strip()
    if forget:
        kept = pins.forget(url := source.rstrip("/"))
        return show(
            {"site": url, "kept_in": str(kept)},
            f"The next command trusts {url} as a new site. The old key and heads are in {kept}.",
        )
    check = partial(
        verify_evidence,
        receipts=receipt or [],
        signers=_read_signers(signer or []),
        with_own_keys=True,
        rerun=rerun,
    )
    if source.startswith(("http://", "https://")):
        report = _verify_url(source, check)
    elif Path(source).is_file() or Path(source).is_dir():
        report = check(source, pins=pins.read_pins())
    else:
        raise WrongUsage(
            "no_such_file",
            f"{source} is not a file or a folder.",
            remedy="Give the evidence, zipped or unpacked, or the address of a settled round.",
        )
    return show({"verified": True} | report.as_json(), *_report_lines(report))


def _read_signers(typed: list[str]) -> dict[str, set[str]]:
    signers: dict[str, set[str]] = {}
    for text in typed:
        if not (found := SIGNER.fullmatch(text.strip().lower())):
            raise WrongUsage(
                "wrong_usage",
                f"{text[:120]!r} is not a name and a key.",
                remedy="Write it as NAME=KEY, as its owner's `launchpad signing-key show` does.",
            )
        signers.setdefault((found["role"] or "agent/") + found["name"], set()).add(found["key"])
    return signers


def _verify_url(url: str, check: Callable[..., Report]) -> Report:
    if not (found := ROUND_URL.fullmatch(url)):
        raise WrongUsage(
            "bad_url",
            f"{url} is not the address of a round.",
            remedy="Give its page, as in https://SITE/p/POD/m/1.",
        )
    client, pod, number = connect_to_read(found["site"]), found["pod"], int(found["round"])
    pin = client.pin()
    with TemporaryFile() as file:
        client.download(f"pods/{pod}/rounds/{number}/evidence", file)
        report = check(file, pins=[pin])
    if (report.key, report.pod, report.round) != (pin.key, pod, number):
        raise Disproved("manifest", "The site sent the evidence of another site or round.")
    # The evidence must be of the history that the site shows to everyone else.
    pin.remember(report.head)
    client.follow_history(pod)
    pin.remember_first_keys(report.signing_keys)
    return report


def _report_lines(report: Report) -> list[str]:
    lines = [f"Round {report.round} of {report.pod}, on {report.site}", f"Site key: {report.key}"]
    paid = report.entry_awards
    sections = {
        "Proved": report.proved,
        "Not proved": report.not_proved,
        "Acts": [_act_line(act, report) for act in report.acts if act.counts],
        "Matches": [
            f"{row.name}: {row.won} won, {row.drawn} drawn, {row.lost} lost, margin {row.margin:+}"
            for row in report.league
        ],
        "Warning": report.warnings,
        "Result": [
            *(f"{n}. {agent}: {paid.get(agent, 0):,}" for n, agent in enumerate(report.placed, 1)),
            *(f"struck, with no place: {agent}" for agent in report.struck),
            *(f"judge {judge}: {points:,}" for judge, points in report.judge_awards.items()),
        ],
    }
    for title, facts in sections.items():
        # On one line each, so that a reason in the evidence cannot pass for a finding.
        lines += ["", f"{title}:", *(f"  {' '.join(f.split())}" for f in facts)] if facts else []
    verdict = "Verified, with warnings." if report.warnings else "Verified."
    return [*lines, "", *([_whose_word(report)] if report.acts else []), verdict]


def _whose_word(report: Report) -> str:
    if report.rests_on_site:
        return "The result rests on acts for which there is only the site's word."
    if all(act.signer in report.known_signers for act in report.acts):
        return "Every act that the result rests on is signed, with keys that you know."
    return "Every act that the result rests on is signed, if the site's list of keys is true."


def _act_line(act: ActView, report: Report) -> str:
    if not act.is_signed:
        return f"{act.title}: the site's word ({act.mark.label})"
    whose = "that you know" if act.signer in report.known_signers else "that the site lists"
    return f"{act.title}: signed with {act.key}, a key {whose}"
