"""What a run of the gate found. Two honest runs of one entry give the same bytes."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, StringConstraints, model_validator
from pydantic.alias_generators import to_camel

from launchpad import limits
from launchpad.canonical import canonical_json, sha256
from launchpad.documents import Document, GitId, Sha256
from launchpad.errors import Invalid

LOCAL = "local"
DEFAULT_IMAGE = (
    "mcr.microsoft.com/playwright"
    "@sha256:eff16c30e6f3f4af0a03fa4b706120d5e9b0891c344a27d64559aff5900a4a27"
)
# An image's own id pins it too, for one that is built in place and is in no registry.
RUNNER_PATTERN = r"^(local|([a-zA-Z0-9][a-zA-Z0-9._:/-]{0,254}@)?sha256:[0-9a-f]{64})$"


def _without_nul(text: str) -> str:
    if "\0" in text:
        raise ValueError("it holds a NUL character")
    return text


WITHOUT_NUL = AfterValidator(_without_nul)
Name = Annotated[str, Field(max_length=limits.TEST_NAME_CHARACTERS), WITHOUT_NUL]
RoundNumber = Annotated[int, Field(ge=1, le=limits.ROUNDS_PER_POD, strict=True)]
TestStatus = Literal["passed", "failed", "skipped"]
CheckStatus = Literal["passed", "failed", "timeout", "error"]


class CamelDocument(Document):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class RunnerSpec(CamelDocument):
    image: Annotated[str, StringConstraints(pattern=RUNNER_PATTERN)]
    network: Literal["none"] = "none"
    user: Literal["1000:1000"] = "1000:1000"
    read_only: Literal[True] = True
    cpus: Literal[2] = 2
    memory: Literal["2g"] = "2g"
    pids: Literal[512] = 512
    timeout_seconds: Literal[600] = 600


def runner_spec(runner: str) -> RunnerSpec:
    if not re.fullmatch(RUNNER_PATTERN, runner):
        raise Invalid(
            "invalid_runner",
            f"The runner {runner!r} is neither `local` nor an image pinned by its digest.",
            remedy="Write it as NAME@sha256:DIGEST. `docker images --digests` shows the digest.",
        )
    return RunnerSpec(image=runner)


class TestResult(Document):
    name: Name
    status: TestStatus


class CheckResult(Document):
    round: RoundNumber
    name: Name
    status: CheckStatus
    tests: Annotated[list[TestResult], Field(max_length=limits.TESTS_PER_CHECK)]

    @model_validator(mode="after")
    def _status_matches_tests(self) -> Self:
        statuses = {test.status for test in self.tests}
        if self.status == "passed" and ("passed" not in statuses or "failed" in statuses):
            raise ValueError("a check that passed has a test that passed, and none that failed")
        return self


def result_of(checks: list[CheckResult], harness_touched: bool) -> Literal["pass", "fail"]:
    passed = not harness_touched and all(check.status == "passed" for check in checks)
    return "pass" if passed else "fail"


class Transcript(CamelDocument):
    protocol: Literal["launchpad-gate/1"] = "launchpad-gate/1"
    project: Name
    round: RoundNumber
    base: GitId
    commit: GitId
    bundle_hash: GitId
    harness_digest: Sha256
    runner: RunnerSpec
    harness_touched: Annotated[bool, Field(strict=True)]
    checks: Annotated[list[CheckResult], Field(min_length=1, max_length=limits.ROUNDS_PER_POD)]
    result: Literal["pass", "fail"]

    @model_validator(mode="after")
    def _result_matches_checks(self) -> Self:
        if self.result != result_of(self.checks, self.harness_touched):
            raise ValueError("result does not follow from checks and harnessTouched")
        return self

    def canonical(self) -> bytes:
        return canonical_json(self.as_json())

    @property
    def hash(self) -> str:
        return sha256(self.canonical())

    @property
    def passed(self) -> bool:
        return self.result == "pass"
