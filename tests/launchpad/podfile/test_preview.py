"""The preview's keys in a pod file, and what is recognised without them."""

import json
from datetime import UTC, datetime

import pytest

from launchpad.gate.environments.project import Project
from launchpad.podfile import POD_FILE, read_pod_file
from launchpad.podfile.preview import PreviewTerms
from launchpad.starters.bundlers import completed, recognise_preview
from launchpad.starters.new_pod import adopted_pod_file
from tests.support.git import make_repo
from tests.support.pods import pod_file

NOW = datetime(2030, 1, 1, tzinfo=UTC)


def read(lines):
    text = pod_file()[POD_FILE].replace("title:", f"{lines}\ntitle:")
    return read_pod_file(("\ufeff" + text.replace("\n", "\r\n")).encode(), NOW)


@pytest.mark.parametrize(
    ("lines", "terms"),
    [
        ("", PreviewTerms()),
        ("Preview: ./web/dist/ # built", PreviewTerms("web/dist")),
        ("preview: index.html", PreviewTerms(".")),
        ("preview: None", PreviewTerms("")),
        ("preview build: `make\xa0site`", PreviewTerms(None, "make site")),
        ('example: a "#1" #2\nexample: "b" "c"', PreviewTerms(examples=('a "#1" #2', '"b" "c"'))),
    ],
)
def test_the_keys_are_read_and_written(lines, terms):
    assert read(lines).pod.preview == terms
    written = adopted_pod_file("Quiz", None, terms)
    assert read_pod_file(written.encode(), NOW).pod.preview == terms


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        *((f"preview: {bad}", "is not a folder") for bad in ("..", "/etc", "-C", "npm run build")),
        ("example:", "has no value"),
        ("examples: a", "Did you mean `example`?"),
        ("example: a\n" * 11, ":12: `example` is given more than 10 times"),
        (f"preview_build: {'x' * 1001}", "limit of 1,000 characters"),
    ],
)
def test_a_bad_value_is_a_problem(lines, said):
    [problem] = read(lines).problems
    assert said in str(problem)


def package(*tools, build="build it"):
    manifest = {"scripts": {"build": build}, "devDependencies": dict.fromkeys(tools, "1")}
    return {"package.json": json.dumps(manifest)}


PAGE = {"index.html": ""}


@pytest.mark.parametrize(
    ("files", "folder"),
    [
        (PAGE, "."),
        (PAGE | {"package.json": "{"}, "."),
        (PAGE | package("vite"), "dist"),
        (PAGE | package("vite", build="vite build --outDir=www"), "www"),
        (PAGE | package("vite") | {"vite.config.ts": "build: { outDir: './docs' }"}, "docs"),
        (PAGE | package("vite") | {"vite.config.js": "outDir: 'a/../../etc'"}, "dist"),
        (package("vite"), None),
        (package("vite", "@sveltejs/adapter-static"), "build"),
        (package("next"), None),
        (package("next") | {"next.config.mjs": "{ output: 'export' }"}, "out"),
    ],
)
def test_a_web_product_is_recognised(tmp_path, files, folder):
    project = Project(make_repo(tmp_path, files), "HEAD")
    build = "" if folder in (".", None) else "npm run build"
    assert recognise_preview(project) == PreviewTerms(folder, build)
    assert completed(PreviewTerms(), project) == PreviewTerms(folder or "", build)
    assert completed(PreviewTerms("own"), project) == PreviewTerms("own")
