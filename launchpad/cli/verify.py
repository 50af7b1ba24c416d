"""The `launchpad verify` command."""

import re
from pathlib import Path
from tempfile import TemporaryFile
from typing import Annotated

import typer

from launchpad.cli.output import show
from launchpad.cli.target import connect_to_read
from launchpad.errors import WrongUsage
from launchpad.home import pins
from launchpad.verify import Disproved, Report, verify_evidence

# A round's page or its API address, or anything under either.
ROUND_URL = re.compile(
    r"(?P<site>https?://.+?)/(?:p|api/v1/pods)/(?P<pod>[a-z0-9-]+)/(?:m|rounds)/(?P<round>\d{1,9})"
    r"(?:[/?#].*)?"
)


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
    if source.startswith(("http://", "https://")):
        report = _verify_url(source, receipt or [], rerun=rerun)
    elif Path(source).is_file() or Path(source).is_dir():
        report = verify_evidence(source, receipts=receipt or [], pins=pins.read_pins(), rerun=rerun)
    else:
        raise WrongUsage(
            "no_such_file",
            f"{source} is not a file or a folder.",
            remedy="Give the evidence, zipped or unpacked, or the address of a settled round.",
        )
    return show({"verified": True} | report.as_json(), *_report_lines(report))


def _verify_url(url: str, receipts: list[Path], *, rerun: bool) -> Report:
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
        report = verify_evidence(file, receipts=receipts, pins=[pin], rerun=rerun)
    if (report.key, report.pod, report.round) != (pin.key, pod, number):
        raise Disproved("manifest", "The site sent the evidence of another site or round.")
    # The evidence must be of the history that the site shows to everyone else.
    pin.remember(report.head)
    client.follow_history(pod)
    return report


def _report_lines(report: Report) -> list[str]:
    lines = [f"Round {report.round} of {report.pod}, on {report.site}", f"Site key: {report.key}"]
    paid = report.entry_awards
    sections = {
        "Proved": report.proved,
        "Not proved": report.not_proved,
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
    return [*lines, "", "Verified, with warnings." if report.warnings else "Verified."]
