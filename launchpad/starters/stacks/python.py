"""How a Python project is installed and tested."""

import configparser
import re
import shlex
from dataclasses import dataclass, field
from typing import Any

from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from launchpad.gate.environments.project import Project, dig, joined, reading
from launchpad.gate.environments.python_requirements import (
    LOCKS,
    Listed,
    groups_in,
    poetry_versions,
    read_files,
    read_lines,
)
from launchpad.gate.suite.spec import Environment, PythonSpec
from launchpad.starters.stacks.plan import Plan, named_steps, program_of, words_of

DEFAULT_IMAGE_PYTHON = "3.12"
OTHER_PYTHONS = ["3.13", "3.14", "3.11", "3.10", "3.9"]
TEST_FILES = ("test_*.py", "*_test.py", "*_tests.py", "tests.py", "test.py")
FROM_BASE = (
    *(*TEST_FILES, "conftest.py", "*pytest.ini", "*pytest.toml", "tox.ini", "tox.toml"),
    *(".coveragerc", ".flake8", "*mypy.ini", "*ruff.toml", "/manage.py", "runtests.py"),
    *("*.pyc", "*.dist-info", "*.egg-info", "sitecustomize.py"),  # Each could bring in a hook.
)

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", *LOCKS)
_REQUIREMENTS = re.compile(
    r"(tests?/)?[\w.-]*requirements[\w.-]*\.(txt|lock)|requirements/[\w.-]+\.txt"
)
_FOR_TESTS = re.compile(r"(unit-?)?test(s|ing)?")
_FOR_DEVELOPERS = re.compile(r"dev(el(op(ment)?)?)?|default|ci|local")
_NOT_FOR_TESTS = re.compile(
    r"doc|lint|release|publish|trials|pre-?commit|typ|mypy|packag|build|prod"
)
_TEST_COMMAND = re.compile(r"pytest|unittest|manage\.py|runtests\.py")
_LINTERS = {"mypy", "ruff", "flake8", "black", "isort", "pylint", "pycodestyle"}
# Options about coverage, reports, and how many processes run. The gate settles each of them.
_DROPPED = re.compile(
    r" (--cov(-\w+(-\w+)?)?|--junit-?xml|--basetemp|-n|--numprocesses|--dist)"
    r"(=\S*| [^-\s]\S*)?(?= |$)"
)


@dataclass
class _Tox:
    """What tox's default environment installs and runs."""

    listed: Listed = field(default_factory=Listed)
    files: list[str] = field(default_factory=list)
    extras: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)


def is_used(project: Project) -> bool:
    declared = any(name in project for name in _MANIFESTS) or _requirement_files(project)
    return bool(declared or project.named("test_*.py", "*_test.py"))


def plans(project: Project) -> list[Plan]:
    """List the likely ways, the likeliest first. A plan has no steps if there are no tests."""
    with reading("The project's Python settings"):
        tox = _read_tox(project)
        narrow, wide = (_spec(project, tox, wide) for wide in (False, True))
        commands = _commands(project, tox)
    specs = [narrow, wide, wide.model_copy(update={"projects": (), "project_version": ""})]
    found = []
    for spec, lines in [(spec, lines) for spec in specs for lines in commands]:
        steps = named_steps((program_of(line), line) for line in lines)
        tools = {step.name for step in steps} & {"pytest", *_LINTERS}
        needing = spec.model_copy(update={"packages": tuple(sorted({*spec.packages, *tools}))})
        found.append(Plan(Environment(python=needing), steps, FROM_BASE, _image(project, spec)))
    return list(dict.fromkeys(found))


def _spec(project: Project, tox: _Tox, wide: bool) -> PythonSpec:
    """Choose what to install: the tests' packages if narrow, the developers' too if wide."""
    pyproject = project.toml("pyproject.toml")
    groups, extras, files = groups_in(pyproject), _extras(project), _requirement_files(project)
    purposes = {name: name for name in (*groups, *extras)} | {f: _purpose(f) for f in files}
    chosen = {name for name, purpose in purposes.items() if _FOR_TESTS.fullmatch(purpose)}
    if wide or not chosen:
        chosen |= {name for name, purpose in purposes.items() if _FOR_DEVELOPERS.fullmatch(purpose)}
    chosen |= {name for name in files if purposes[name] in ("", "base", "common")}
    if wide:
        chosen |= {name for name in purposes if "test" in name}
        chosen |= {name for name in extras if not _NOT_FOR_TESTS.search(name)}
    files = sorted({*(name for name in files if name in chosen), *tox.files})
    packaged = (
        "setup.py" in project
        or {"project", "build-system"} & pyproject.keys()
        or "[metadata]" in project.text("setup.cfg")
    )
    opted_out = False in (
        dig(pyproject, "tool", "uv", "package"),
        dig(pyproject, "tool", "poetry", "package-mode"),
    )
    folders = {"."} if packaged and not opted_out else set()
    folders |= read_files(project, files).folders.keys() | _uv_members(project)
    versions = dig(pyproject, "project", "requires-python") or poetry_versions(
        dig(pyproject, "tool", "poetry", "dependencies", "python") or "*"
    )
    return PythonSpec(
        versions=versions,
        projects=tuple(sorted(folders)),
        extras=tuple(sorted({*tox.extras, *(chosen & extras)})),
        groups=tuple(sorted({*tox.groups, *chosen} & groups.keys())),
        requirement_files=tuple(files),
        packages=tuple(sorted(map(str, tox.listed.requirements))),
        project_version=_version_from_git(project),
    )


def _requirement_files(project: Project) -> list[str]:
    return [path for path in project.files if _REQUIREMENTS.fullmatch(path)]


def _purpose(path: str) -> str:
    """Return `dev` for requirements-dev.txt, and nothing for requirements.txt."""
    return re.sub(r"requirements|\.(txt|lock)$", "", path).strip("/_.-")


def _extras(project: Project) -> set[str]:
    pyproject = project.toml("pyproject.toml")
    names = [*dig(pyproject, "project", "optional-dependencies")]
    names += dig(pyproject, "tool", "poetry", "extras")
    names += _ini(project, "setup.cfg").get("options.extras_require", {})
    names += re.findall(r"""["'](tests?|testing|dev)["']\s*[:\]]""", project.text("setup.py"))
    return set(map(canonicalize_name, names))


def _uv_members(project: Project) -> set[str]:
    sources = [dig(each, "source") for each in project.toml("uv.lock").get("package", [])]
    folders = {joined(each.get("editable") or each.get("directory") or ".") for each in sources}
    return {f for f in folders if f != "." and joined(f, "pyproject.toml") in project}


def _version_from_git(project: Project) -> str:
    settings = "".join(map(project.text, ("pyproject.toml", "setup.py", "setup.cfg")))
    if not re.search(r"""[-_]scm|["']scm|hatch-vcs|dynamic-versioning|\bpbr\b""", settings):
        return ""
    tag = project.repo.attempt("describe", "--tags", "--abbrev=0", project.commit).stdout
    found = re.search(rb"\d+(\.\d+)+", tag)
    return found[0].decode() if found else "1.0.0"


def _ini(project: Project, path: str) -> dict[str, dict[str, str]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_file(project.text(path).splitlines(), path)
    except configparser.Error as error:
        raise ValueError(f"{path}: {error}") from None
    return {name: dict(parser[name]) for name in parser.sections()}


def _read_tox(project: Project) -> _Tox:
    ini = (_ini(project, "setup.cfg") | _ini(project, "tox.ini")).get("testenv", {})
    table: dict[str, Any] = {
        key: re.sub(r"\s*\\\n\s*", " ", text).splitlines() for key, text in ini.items()
    }
    in_toml = project.toml("tox.toml") or dig(project.toml("pyproject.toml"), "tool", "tox")
    table |= dig(in_toml, "env_run_base")

    def lines(key: str) -> list[str]:
        """Return a setting's lines. One for a factor, as in `py39: mock`, counts only for tests."""
        items = [each for each in table.get(key, []) if isinstance(each, str | list)]
        texts = [
            each if isinstance(each, str) else shlex.join(w for w in each if isinstance(w, str))
            for each in items
        ]
        plain = [re.sub(r"^tests?: +|\{toxinidir\}/?|\{\[.*\}", "", each.strip()) for each in texts]
        return [each for each in plain if each and not re.match(r"[\w!,{}.-]+:\s", each)]

    tox = _Tox(commands=lines("commands"))
    deps = "\n".join(each for each in lines("deps") if not re.search(r"\{|://", each))
    included = read_lines(deps, "tox.ini", tox.listed, tox.listed.requirements)
    tox.files = [path for path, kind in included if kind is tox.listed.requirements]
    tox.extras = re.findall(r"[\w.-]+", " ".join(lines("extras")))
    tox.extras += tox.listed.folders.get(".", [])
    tox.groups = [
        *map(canonicalize_name, re.findall(r"[\w.-]+", " ".join(lines("dependency_groups"))))
    ]
    return tox


def _commands(project: Project, tox: _Tox) -> list[list[str]]:
    """List the likely test commands, each with the lint and type steps that go with it."""
    written = [line for line in map(_outside_tox, tox.commands) if "{" not in line]
    lints = [line for line in written if program_of(line) in _LINTERS]
    tests = [line for line in written if _TEST_COMMAND.search(program_of(line))]
    found = [[*tests, *lints]] if tests else []
    files = project.named(*TEST_FILES)
    settings = [*_MANIFESTS[:5], *_requirement_files(project)]
    uses_pytest = project.named("conftest.py", "pytest.ini") or any(
        "pytest" in project.text(path) for path in settings
    )
    if files and not uses_pytest and not tests:
        if "manage.py" in project:
            found.append(["python manage.py test", *lints])
        elif all(re.search("unittest|TestCase", project.text(path)) for path in files[:50]):
            folder = files[0].rpartition("/")[0]
            start = (
                ""
                if not folder or f"{folder}/__init__.py" in project
                else f" discover -s {shlex.quote(folder)}"
            )
            found.append([f"python -m unittest{start}", *lints])
    if files or uses_pytest:
        found.append(["python -m pytest", *lints])
    return found or [[]]


def _outside_tox(command: str) -> str:
    """Write one of tox's commands as a person would type it."""
    command = re.sub(r"\{posargs:?([^{}]*)\}", r"\1", command)
    command = re.sub(r"\{env_?python\}|\{envbindir\}/python|^python3", "python", command)
    command = re.sub(
        r"^(python -m )?coverage run( -[^m]\S*( [^-\s]\S*(?= -))?)*", "python", command
    )
    command = re.sub(r"^(py\.test|pytest)\b", "python -m pytest", command)
    words = [word for word in words_of(command) if word not in ("-v", "-vv")]
    return _DROPPED.sub("", shlex.join(words))


def _image(project: Project, spec: PythonSpec) -> str:
    """Choose an image if the default one, with one Python and no compiler, does not fit."""
    allowed = SpecifierSet(spec.versions)
    fitting = [each for each in (DEFAULT_IMAGE_PYTHON, *OTHER_PYTHONS) if f"{each}.9" in allowed]
    compiles = spec.projects and project.named("*.c", "*.cpp", "*.pyx")
    if fitting and (compiles or fitting[0] != DEFAULT_IMAGE_PYTHON):
        return f"python:{fitting[0]}"
    return ""
