"""Hidden checks, on the machine of a creator or a judge. docs/hidden-checks.md describes them."""
