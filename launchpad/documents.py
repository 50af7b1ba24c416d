"""The base of every JSON document that is read from a person or another machine."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError

from launchpad import limits
from launchpad.errors import Invalid

Sha256 = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{64}$")]
GitId = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{40}$")]
# What a person writes. PostgreSQL cannot store NUL.
Words = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True,
        min_length=1,
        max_length=limits.FEEDBACK_CHARACTERS,
        pattern=r"^[^\x00]*$",
    ),
]
# Marks a newer key, so that a document without it keeps its bytes and its hash.
LEFT_OUT_IF_EMPTY = Field(exclude_if=lambda value: not value)
Programs = Annotated[
    dict[
        Annotated[str, StringConstraints(pattern=r"^[a-z0-9.+-]{1,40}$")],
        Annotated[str, StringConstraints(pattern=r"^[a-z0-9. ]{1,200}$")],
    ],
    Field(max_length=64, description="In the local runner, each interpreter's version."),
    LEFT_OUT_IF_EMPTY,
]

ERRORS_SHOWN = 10


class InvalidDocument(Invalid):
    faults: Sequence[Mapping[str, Any]] = ()  # As pydantic gives them, for a form to word itself.


class Document(BaseModel):
    # Deferred, since a command uses few of the documents that it imports.
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    REMEDY: ClassVar[str] = "Fix the listed fields, and try again."

    @classmethod
    def parse(cls, content: bytes, what: str) -> Self:
        """Read JSON, or refuse it with the place of each fault. `what` names it in the refusal."""
        try:
            return cls.model_validate_json(content.decode("utf-8-sig"))
        except UnicodeDecodeError:
            raise Invalid(
                "invalid_document", f"{what} is not UTF-8 text.", remedy="Save it as UTF-8."
            ) from None
        except ValidationError as error:
            written = None
            with suppress(ValueError):
                written = TypeAdapter[Any](Any).validate_json(content.decode("utf-8-sig"))
            raise cls._refusal(error, what, written) from None

    @classmethod
    def checked(cls, what: str, /, **fields: Any) -> Self:
        """Build one from what a person typed, or refuse it as `parse` does."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise cls._refusal(error, what, fields) from None

    def as_json(self) -> dict[str, Any]:
        return self.model_dump(mode="json", by_alias=True)

    @classmethod
    def describe_fault(cls, fault: Mapping[str, Any], written: Any) -> str:
        """Describe one fault. A subclass may use `written`, the document, to name its place."""
        place = ".".join(map(str, fault["loc"]))
        return ": ".join(filter(None, [place, fault["msg"].removeprefix("Value error, ")]))

    @classmethod
    def _refusal(cls, error: ValidationError, what: str, written: Any) -> Invalid:
        faults = [cls.describe_fault(fault, written) for fault in error.errors()[:ERRORS_SHOWN]]
        more = error.error_count() - len(faults)
        listed = "; ".join([*faults, f"and {more:,} more"] if more else faults)
        refusal = InvalidDocument(
            "invalid_document", f"{what} is not valid: {listed}", remedy=cls.REMEDY, faults=faults
        )
        refusal.faults = error.errors()[:ERRORS_SHOWN]
        return refusal


def require_reason(reason: str, rule: str) -> str:
    try:
        return TypeAdapter[str](Words).validate_python(reason)
    except ValidationError:
        raise Invalid(
            "reason_required",
            f"This needs a public reason, of at most {limits.FEEDBACK_CHARACTERS:,} characters.",
            remedy="Say why, in plain text.",
            rule=rule,
        ) from None
