"""Recognises a web product from a project's files: the usual bundlers, or a plain index.html."""

import re
from contextlib import suppress
from dataclasses import replace

from launchpad.errors import Refusal
from launchpad.gate.environments.project import Project, dig
from launchpad.podfile.preview import NO_FOLDER, PreviewTerms

# By package, the folder that it builds a site in. Those that are built on others come first.
FOLDERS = {
    "@sveltejs/adapter-static": "build",
    "@docusaurus/core": "build",
    "@11ty/eleventy": "_site",
    "@vue/cli-service": "dist",
    "@rsbuild/core": "dist",
    "astro": "dist",
    "react-scripts": "build",
    "next": "out",
    "vite": "dist",
    "parcel": "dist",
    "html-webpack-plugin": "dist",
}
_FOLDER = r"(?:\./)?(\w[\w.-]*(?:/\w[\w.-]*)*)"
_OUT_FLAG = re.compile(rf"--(?:outDir|dist-dir|output-path)[= ]{_FOLDER}", re.ASCII)
_OUT_SETTING = re.compile(rf"""\boutDir:\s*["']{_FOLDER}/?["']""", re.ASCII)


def recognise_preview(project: Project) -> PreviewTerms:
    """Return how to preview the project. The terms are empty if it is not a web product."""
    with suppress(Refusal, TypeError):  # A malformed package.json names no bundler.
        package = project.json("package.json")
        used = {*dig(package, "dependencies"), *dig(package, "devDependencies")}
        script = dig(package, "scripts", "build")
        for bundler in FOLDERS:
            if script and bundler in used and _builds_a_site(project, bundler):
                found = _OUT_FLAG.search(script) or _OUT_SETTING.search(_config(project, bundler))
                return PreviewTerms(found[1] if found else FOLDERS[bundler], "npm run build")
    return PreviewTerms("." if "index.html" in project else None)


def completed(terms: PreviewTerms, entry: Project) -> PreviewTerms:
    """Return the pod's terms, with what they leave open recognised from an entry."""
    if terms.folder is not None:
        return terms
    found = recognise_preview(entry)
    return replace(terms, folder=found.folder or NO_FOLDER, build=terms.build or found.build)


def _builds_a_site(project: Project, bundler: str) -> bool:
    """Tell a static site from a library or a server that uses the same tool."""
    config = _config(project, bundler)
    if bundler == "next":
        return bool(re.search(r"""\boutput:\s*["']export["']""", config))
    if bundler == "vite":
        return "index.html" in project and not re.search(r"\blib:", config)
    return bundler != "parcel" or bool(project.named("index.html"))


def _config(project: Project, bundler: str) -> str:
    paths = [path for path in project.named(f"{bundler}.config.*") if "/" not in path]
    return project.text(paths[0]) if paths else ""
