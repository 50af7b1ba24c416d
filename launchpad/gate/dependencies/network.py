"""What a sandbox that fetches packages is told about the operator's network."""

import os
from pathlib import Path

from launchpad.errors import MachineFault
from launchpad.gate.archives import Member, archive_of
from launchpad.gate.supervisor import Delivery

REGISTRIES = ("npm_config_registry", "PIP_INDEX_URL", "GOPROXY", "LAUNCHPAD_CARGO_INDEX")
PROXIES = ("https_proxy", "http_proxy", "no_proxy")
CERTIFICATES = "/tmp/certificates.pem"
CERTIFICATE_SETTINGS = ("NODE_EXTRA_CA_CERTS", "PIP_CERT", "SSL_CERT_FILE", "CARGO_HTTP_CAINFO")
LOG_SHOWN = 2000


def network_settings() -> tuple[dict[str, str], list[Delivery]]:
    """Return the operator's own settings, by the names that the tools read, and their files."""
    given = {name.lower(): value for name, value in os.environ.items() if value}
    settings = {name: given[name.lower()] for name in REGISTRIES + PROXIES if name.lower() in given}
    if not (certificates := os.environ.get("SSL_CERT_FILE")):
        return settings, []
    file = Member(Path(CERTIFICATES).name, Path(certificates).read_bytes())
    settings |= dict.fromkeys(CERTIFICATE_SETTINGS, CERTIFICATES)
    return settings, [Delivery(archive_of([file]), "/tmp", as_entry=True)]


class RegistryFault(MachineFault):
    def __init__(self, log: str) -> None:
        self.log, self.log_end = log, log.strip()[-LOG_SHOWN:]
        others = f"{', '.join(REGISTRIES)} choose other registries."
        super().__init__(
            "registry_failed",
            f"The package registry failed, or was too slow:\n{self.log_end}",
            remedy=f"Check the network and try again. {others}",
        )
