"""Building a preview, in each runner."""

import pytest

from launchpad import limits
from launchpad.gate.preview import build_preview
from launchpad.podfile.preview import PreviewTerms
from tests.launchpad.gate.pods import PASS, check

pytestmark = pytest.mark.slow


def test_examples_run_as_the_entry_after_the_build_and_within_limits(pod, runner, monkeypatch):
    monkeypatch.setattr(limits, "EXAMPLE_SECONDS", 2)
    made = pod(check(PASS) | {"page.txt": "é"})
    head = made.repo.resolve("HEAD")
    build = "mkdir -p node_modules/a; touch node_modules/a/b; cp page.txt index.html"
    terms = PreviewTerms(".", build, ("cat index.html", "echo 0 > /out/0.code", "sleep 600"))

    built = build_preview(made.repo, terms, base=head, commit=head, runner=runner.name)

    assert built.files["index.html"] == "é".encode()
    assert not [path for path in built.files if path.startswith(("node_modules", "."))]
    assert built.outputs[0]["text"] == "é"
    assert [output["note"] for output in built.outputs] == [
        "",
        "Exit code 2.",
        "Stopped at its limit of 2 seconds, or killed.",
    ]
