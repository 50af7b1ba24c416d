"""Log lines, plain or as JSON, with no secret in either."""

import json
import logging
import re
from datetime import UTC, datetime

from django.conf import settings
from django.http import HttpRequest

from launchpad.times import stamp

_SECRET = re.compile(r"\b(hpk_|gh[opsu]_|github_pat_)[\w-]+|(?<=://)[^/@\s]*:[^/@\s]+(?=@)")


def route_of(request: HttpRequest) -> str:
    """Return the route, which is logged in place of the path: that may be a sign-in link."""
    return f"/{request.resolver_match.route}" if request.resolver_match else "(no route)"


class PlainFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields_of(record)
        trace = fields.pop("trace", "")
        start = " ".join(str(fields.pop(name)) for name in ("time", "level", "logger", "message"))
        facts = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{start}{facts}\n{trace}".rstrip()


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_fields_of(record))


def _fields_of(record: logging.LogRecord) -> dict[str, object]:
    message = record.getMessage()
    if isinstance(request := getattr(record, "request", None), HttpRequest):
        message = f"{request.method} {route_of(request)} failed"
    fields: dict[str, object] = {
        "time": stamp(datetime.fromtimestamp(record.created, UTC)),
        "level": record.levelname,
        "logger": record.name,
        "message": _without_secrets(message),
        **getattr(record, "facts", {}),
    }
    if record.exc_info:
        fields["trace"] = _without_secrets(logging.Formatter().formatException(record.exc_info))
    return fields


def _without_secrets(text: str) -> str:
    for secret in (settings.SECRET_KEY, settings.SIGNING_KEY):
        text = text.replace(secret, "[secret]")
    return _SECRET.sub("[secret]", text)
