import os
import re
from dataclasses import dataclass, field

import httpx

from ._errors import ThroughlineError
from ._route import Route, http_url

DEFAULT_URL = "http://127.0.0.1:4000/graphql"


@dataclass(frozen=True)
class Connection:
    url: httpx.URL
    key: str = field(repr=False)
    route: Route
    timeout: float
    retries: int


def key_of(given: str | None) -> str:
    """It never falls back to the admin key, which may approve."""
    key = (os.environ.get("THROUGHLINE_KEY", "") if given is None else given).lstrip("\ufeff").strip()
    if not key:
        raise ThroughlineError("UNAUTHENTICATED", "No key was given. Set THROUGHLINE_KEY to a key that may ACT.")
    if not re.fullmatch(r"[\x21-\x7e]+", key):
        raise ThroughlineError("UNAUTHENTICATED", "The key holds a space or a character that no key has.")
    return key


def endpoint_of(given: str | None) -> httpx.URL:
    """The /graphql address. A bare origin means its /graphql."""
    text = (os.environ.get("THROUGHLINE_URL", "").strip() or DEFAULT_URL) if given is None else given.strip()
    url = http_url(text)
    if url is None:
        raise ThroughlineError("BAD_USER_INPUT", f"The gate's address must be an http or https URL like {DEFAULT_URL}.")
    # httpx would send a user and password in place of the key.
    return url.copy_with(userinfo=b"", path="/graphql" if url.path == "/" else url.path)
