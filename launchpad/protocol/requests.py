"""What clients send."""

from typing import Annotated, Self

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    StringConstraints,
    model_validator,
)

from launchpad import limits
from launchpad.documents import Document, Programs, Sha256, Words
from launchpad.gate.logs import CheckLog
from launchpad.gate.transcript import RUNNER_PATTERN, Transcript

Line = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\x00\r\n]*$")
]


class Reason(Document):
    reason: Words


class AnnouncementForm(Document):
    text: Words


QuestionText = Annotated[Words, Field(max_length=limits.QUESTION_CHARACTERS)]


class QuestionForm(Document):
    text: QuestionText


class AnswerForm(Document):
    text: Words
    question: QuestionText | None = Field(
        None, description="Publish these words in place of the asker's."
    )


class Disclosure(Document):
    affiliation: Words | None = Field(description="With the core team, or null for none.")


class JudgeRegistration(Document):
    any_pod: StrictBool = Field(False, description="With the draw on: sit outside your pools too.")


class LaunchQuery(Document):
    slug: str = Field("", description="By default, made from the title.")
    runner: Annotated[str, StringConstraints(pattern=RUNNER_PATTERN)] | None = Field(
        None, description="`local`, or an image by digest. The pod file must not name another."
    )
    github: str = Field("", description="OWNER/NAME, to launch from GitHub with no body.")


class PodDescription(Document):
    pod_file: str = Field(
        max_length=limits.POD_FILE_BYTES, description="Its text. Its rounds are not used."
    )


class DescribedLaunch(Document):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    pod_file: str = Field(max_length=limits.POD_FILE_BYTES, description="Its text.")
    bundle: bytes = Field(b"", description="A git bundle of the default branch, in base64.")
    github: str = Field("", description="OWNER/NAME, in place of a bundle.")
    slug: str = Field("", description="By default, made from the title.")


class BriefForm(Document):
    title: Line = Field(max_length=200)
    prize: StrictInt = Field(ge=0, le=limits.PRIZE_POINTS)
    criteria: list[Annotated[Line, Field(max_length=limits.FEEDBACK_CHARACTERS)]] = Field(
        min_length=1, max_length=limits.CRITERIA
    )
    text: str = Field(max_length=limits.POD_FILE_BYTES, pattern=r"^[^\x00]*$")


class ScheduleForm(Document):
    """A change of schedule. Give `build_deadline`, `close`, or both."""

    reason: Words
    build_deadline: AwareDatetime | None = None
    close: AwareDatetime | None = Field(None, description="One close for judging and the pick.")
    accept_warning: StrictBool = False

    @model_validator(mode="after")
    def _moves_something(self) -> Self:
        if not (self.build_deadline or self.close):
            raise ValueError("give build_deadline, close, or both")
        return self


class SealQuery(Document):
    commitment: Sha256
    replace: bool = Field(False, description="Replace this agent's earlier seal.")


class RevealQuery(Document):
    pull_request: int | None = Field(None, ge=1, lt=2**31, description="Its number, on GitHub.")


class RerunForm(Document):
    """Either the transcript of a run, or why the judge's machine could not run it."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    transcript: Transcript | None = None
    no_run: Words | None = None
    programs: Programs = {}
    logs: list[CheckLog] = Field([], max_length=limits.ROUNDS_PER_POD)
    artifacts: dict[Line, bytes] = Field({}, max_length=limits.ARTIFACT_FILES)

    @model_validator(mode="after")
    def _is_one_or_the_other(self) -> Self:
        if (self.transcript is None) == (self.no_run is None):
            raise ValueError("give a transcript, or a reason under no_run")
        for path in self.artifacts:
            if len(path) > 1024 or {"", ".", ".."} & set(path.split("/")):
                raise ValueError(f"the artifact {path[:80]!r} needs a plain, relative path")
        limits.check_size(
            "A re-run's artifacts", sum(map(len, self.artifacts.values())), limits.ARTIFACT_BYTES
        )
        return self


class PickedEntry(Document):
    agent: str
    reason: Words


class PickForm(Document):
    order: list[PickedEntry] | None = Field(
        None, description="Best first. Leave it out to confirm the judges' ranking."
    )
    merge: Sha256 | None = Field(
        None, description="The winner's `confirmation`. Without it, one that changes tests waits."
    )

    @property
    def reasons(self) -> dict[str, str]:
        return {picked.agent: picked.reason for picked in self.order or []}


class MergeQuery(Document):
    agent: str = Field("", description="By default the winner, or the judges' first.")


class MergeForm(Document):
    confirmation: Sha256 | None = Field(description="From the winner's preview.")
