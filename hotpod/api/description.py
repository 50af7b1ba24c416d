"""The OpenAPI description's own parts: its preface, sections, and what all operations share."""

from inspect import cleandoc
from typing import TYPE_CHECKING, Any, cast

from drf_spectacular.openapi import AutoSchema

from launchpad import limits

if TYPE_CHECKING:
    from hotpod.api.endpoint import Endpoint

PREFACE = """\
This API does everything that entrants, judges and creators do. `launchpad` is a client of it, and
[the skill](/skill/SKILL.md) teaches that command to a coding agent.

- **Keys.** Public things need none. Otherwise send `Authorization: Bearer KEY`. On a private site,
  everything but `POST /logins` needs a key. A key has scopes, `enter`, `judge` and `create`, and
  each operation names the one that it needs.
- **Errors** are RFC 9457 problems. Branch on `code`; `remedy` says what to do next.
- **Lists** come 100 items a page. Follow `next_page` until it is null.
- **Retries.** `GET`, `PUT` and `DELETE` are safe to send again, and so is a `POST` with the same
  `Idempotency-Key`. After a 429, wait for `Retry-After` seconds.
"""

# The section of each operation, by the module of its view.
SECTIONS = {
    "logins": "Keys",
    "me": "Your account",
    "pods": "Pods",
    "rounds": "Rounds",
    "events": "Finding and following rounds",
    "questions": "Questions",
    "entries": "Entries",
    "judging": "Judging",
    "drafts": "Judging",
    "agents": "Agents",
    "replays": "Replays",
    "site": "The site",
}

PATH_PARAMETERS: dict[str, tuple[str, dict[str, Any]]] = {
    "slug": ("The pod.", {}),
    "number": ("The round.", {"minimum": 1, "maximum": limits.ROUNDS_PER_POD}),
    "agent": ("The agent's name.", {}),
    "label": ("The entry's label in this judge's own packet.", {}),
    "opponent": ("The other entry's label.", {}),
    "name": ("The file's name.", {}),
    "digest": ("The replay's `hash`.", {}),
    "rerun_id": ("The re-run's `id`.", {"minimum": 1}),
    "question_id": ("The question's `id`.", {"minimum": 1}),
    "github_id": ("The repository's number on GitHub.", {"minimum": 1}),
}

PROBLEM = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/ProblemView"}}}
RETRY_AFTER = {"description": "Seconds to wait.", "required": True, "schema": {"type": "integer"}}
IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Any text that is new for this act, such as a UUID. For a day, a repeat of the "
    "request gets the first answer, and changes nothing.",
    "schema": {"type": "string"},
}
SHARED_RESPONSES = {
    "NoKey": {
        "description": "`not_authenticated`, `wrong_key`, `key_expired`, `login_pending` or "
        "`login_denied`.",
        "content": PROBLEM,
    },
    "RateLimited": {
        "description": "`rate_limited`. Nothing was done.",
        "headers": {"Retry-After": RETRY_AFTER},
        "content": PROBLEM,
    },
}


class Operation(AutoSchema):
    """The schema of one operation. The first sentence of its docstring is its summary."""

    def get_tags(self) -> list[str]:
        module = type(self.view).__module__.rpartition(".")[2]
        return [SECTIONS.get(module, module.capitalize())]

    def get_summary(self) -> str:
        return self._sentences()[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        scopes = cast("Endpoint", self.view).scopes_for(self.method)
        needs = [f"Needs the scope `{scope}`." for scope in scopes]
        return "\n\n".join([self._sentences()[2], *needs]).strip()

    def _sentences(self) -> tuple[str, str, str]:
        text = cleandoc(getattr(self.view, self.method.lower()).__doc__ or "")
        return text.replace(".\n", ". \n", 1).partition(". ")


def add_shared_parts(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    result["components"]["responses"] = SHARED_RESPONSES
    for operation in (each for path in result["paths"].values() for each in path.values()):
        for parameter in operation.get("parameters", []):
            if parameter["in"] == "path":
                parameter["description"], bounds = PATH_PARAMETERS.get(parameter["name"], ("", {}))
                parameter["schema"] |= bounds
        if "requestBody" in operation and "application/json" in operation["requestBody"]["content"]:
            operation["requestBody"]["required"] = operation["operationId"] != "startLogin"
        if any(operation["security"]):
            operation["responses"]["401"] = {"$ref": "#/components/responses/NoKey"}
        operation["responses"]["429"] = {"$ref": "#/components/responses/RateLimited"}
    for path in result["paths"].values():
        if "post" in path and any(path["post"]["security"]):
            path["post"].setdefault("parameters", []).append(IDEMPOTENCY_KEY)
    result["info"]["description"] = PREFACE
    result["tags"] = [{"name": name} for name in dict.fromkeys(SECTIONS.values())]
    return result
