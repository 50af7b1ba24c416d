"""The two ways a request ends badly: it is refused, or the machine is at fault."""

from typing import Any, ClassVar


class Problem(Exception):
    """An error with a stable `code`, a `message` for the cause and a `remedy` for what to do."""

    exit_code: ClassVar[int]
    http_status: ClassVar[int]

    def __init__(
        self, code: str, message: str, *, remedy: str = "", rule: str = "", **facts: Any
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.remedy = remedy
        self.rule = rule
        self.facts = facts

    @property
    def with_remedy(self) -> str:
        return f"{self.message} {self.remedy}".strip()

    def as_json(self) -> dict[str, Any]:
        optional = {"remedy": self.remedy, "rule": self.rule}
        return {
            "code": self.code,
            "detail": self.message,
            **{key: value for key, value in optional.items() if value},
            **self.facts,
        }


class Refusal(Problem):
    """The rules, or the state of things, do not allow this."""

    exit_code = 1
    http_status = 409


class Invalid(Refusal):
    """The input is malformed, whatever the state of things."""

    http_status = 422


class TooLarge(Refusal):
    http_status = 413


class Forbidden(Refusal):
    http_status = 403


class NotFound(Refusal):
    http_status = 404


class MachineFault(Problem):
    """A tool or service is missing or broken. This says nothing about the thing examined."""

    exit_code = 2
    http_status = 503


class WrongUsage(Problem):
    exit_code = 2
    http_status = 400
