"""A certificate authority of the tests' own."""

import pytest
import trustme


@pytest.fixture
def authority(tmp_path, monkeypatch):
    """The only one that this process, and what it starts, trusts."""
    trusted = trustme.CA()
    trusted.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    return trusted
