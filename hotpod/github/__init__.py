"""The site's pages and webhook for GitHub, and the set-up of its GitHub App."""
