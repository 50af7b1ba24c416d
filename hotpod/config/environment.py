"""The settings that an operator gives. A refusal names the variable, and never shows its value."""

import os
import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from environ import Env
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    Field,
    FilePath,
    NonNegativeInt,
    ValidationInfo,
    field_validator,
)

from launchpad.documents import Document


def _like(pattern: str, wanted: str) -> AfterValidator:
    def check(value: str) -> str:
        if not re.fullmatch(pattern, value):
            raise ValueError(f"It must be {wanted}")
        return value

    return AfterValidator(check)


def _with_valid_port(url: str) -> str:
    try:
        urlsplit(url).port  # noqa: B018
    except ValueError:
        raise ValueError(
            "Its port is not a number, or a / # or ? in its password is not percent-encoded"
        ) from None
    return url


def _registered(host: str) -> list[str]:
    """Return a host's last two labels, or three under a suffix such as co.uk."""
    has_long_suffix = re.search(r"\.(ac|com?|edu|gov|net?|org?)\.[a-z]{2}$", host)
    return host.split(".")[-3 if has_long_suffix else -2 :]


Url = Annotated[str, AfterValidator(_with_valid_port)]
SiteUrl = Annotated[Url, _like(r"https?://[^/?#\s]+/?", "like https://example.org, with no path")]
RelayUrl = Annotated[Url, _like(r"https?://\S+", "like https://example.org")]
DatabaseUrl = Annotated[
    Url, _like(r"postgres(ql)?://[^/]*/[^?].*", "like postgres://USER:PASSWORD@HOST/NAME")
]
RedisUrl = Annotated[Url, _like(r"redis(s|\+socket)?://.+", "like redis://HOST:6379")]
EmailUrl = Annotated[
    Url,
    _like(
        f"({'|'.join(map(re.escape, Env.EMAIL_SCHEMES))})://.*",
        "like smtp+tls://USER:PASSWORD@HOST:587",
    ),
]
Domain = Annotated[str, _like(r"([a-z\d-]+\.)+[a-z][a-z\d-]*", "a domain alone, like example.net")]
SigningKey = Annotated[str, _like("[0-9a-fA-F]{64}", "64 hex digits, from `openssl rand -hex 32`")]
_LOWER = BeforeValidator(str.lower)
_LISTED = BeforeValidator(lambda text: text.replace(",", " ").split())


class Environment(Document):
    model_config = ConfigDict(extra="ignore")

    REMEDY = "Fix the variable that is named. docs/settings.md lists every setting."

    HOTPOD_URL: SiteUrl = ""
    HOTPOD_PREVIEW_DOMAIN: Annotated[Domain, _LOWER] = ""
    HOTPOD_PRIVATE: bool = False
    HOTPOD_SIGNING_KEY: Annotated[SigningKey, _LOWER] = ""
    HOTPOD_SECRET_KEY: Annotated[str, Field(min_length=32)] = ""
    DATABASE_URL: DatabaseUrl = ""
    REDIS_URL: RedisUrl = ""
    HOTPOD_REDIS_PASSWORD: str = ""
    HOTPOD_S3_BUCKET: Annotated[str, _like(r"[\w.-]+", "a bucket's name alone")] = ""
    HOTPOD_PROXIES: NonNegativeInt | None = None
    EMAIL_URL: EmailUrl = ""
    HOTPOD_MAIL_FROM: str = ""
    HOTPOD_GITHUB_APP: str = ""
    HOTPOD_GITHUB_MACHINE_TOKEN: str = ""
    HOTPOD_DRAND_RELAYS: Annotated[list[RelayUrl], _LISTED] | None = None
    HOTPOD_DRAND_CHAIN: FilePath | None = None
    HOTPOD_LOG_FORMAT: Annotated[Literal["plain", "json"], _LOWER] = "plain"
    HOTPOD_LOG_LEVEL: Annotated[Literal["debug", "info", "warning", "error"], _LOWER] = "warning"
    HOTPOD_METRICS_TOKEN: str = ""
    HOTPOD_ALIVE_FILE: str = ""
    HOTPOD_DEBUG: bool = False

    @field_validator("HOTPOD_PREVIEW_DOMAIN")
    @classmethod
    def _is_apart_from_the_site(cls, domain: str, info: ValidationInfo) -> str:
        site = urlsplit(info.data.get("HOTPOD_URL", "")).hostname or ""
        if _registered(domain) == _registered(site):
            raise ValueError(
                "It must be registered apart from the site's domain, or entries could set the"
                " site's cookies"
            )
        return domain


def read_environment() -> Environment:
    """Return the checked settings. Values are stripped, and a blank one counts as unset."""
    given: dict[str, Any] = {}
    for name, value in os.environ.items():
        if name.startswith("AWS_"):  # boto3 reads these for itself.
            os.environ[name] = value.strip()
        elif name in Environment.model_fields and value.strip():
            given[name] = value.strip()
    if os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT_URL_S3"):
        # Some hosts refuse Amazon's newer checksums. The store checks each file's hash itself.
        for name in ("AWS_REQUEST_CHECKSUM_CALCULATION", "AWS_RESPONSE_CHECKSUM_VALIDATION"):
            os.environ[name] = os.environ.get(name) or "when_required"
    return Environment.checked("The environment", **given)
