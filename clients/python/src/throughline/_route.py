import os
import re
from dataclasses import dataclass, field
from urllib import request

import httpx

from ._errors import ThroughlineError


@dataclass(frozen=True, kw_only=True)
class Route:
    """The way to an https address: through a proxy or directly, and with a private authority's certificates or not."""

    proxy: str | None = field(default=None, repr=False)
    ca_file: str | os.PathLike[str] | None = None


def route_to(url: httpx.URL, given: Route | None) -> Route:
    """Plain http never goes through a proxy, which could read the key and forge the answer."""
    if url.scheme != "https":
        return Route()
    if given is not None:
        return given
    # Not httpx's own reading, which fails on an IPv6 range in NO_PROXY and on SOCKS in ALL_PROXY.
    proxies = request.getproxies_environment()
    exempt = re.sub(r"\s+", ",", proxies.get("no", "").strip()).replace("*.", ".")
    # The function is missing from typeshed.
    if request.proxy_bypass_environment(f"{url.host}:{url.port or 443}", {"no": exempt}):  # type: ignore[attr-defined]
        return Route()
    return Route(proxy=proxies.get("https", "").strip() or None)


def transport_for(route: Route) -> httpx.AsyncHTTPTransport:
    try:
        trust = httpx.create_ssl_context()
        if route.ca_file is not None:
            trust.load_verify_locations(route.ca_file)
    except OSError as error:
        message = f"The certificates in SSL_CERT_FILE or the route's ca_file could not be read ({error})."
        raise ThroughlineError("BAD_USER_INPUT", message) from error
    proxy = None
    if route.proxy is not None:
        url = http_url(route.proxy if "://" in route.proxy else f"http://{route.proxy}")
        if url is None:
            # The text is not shown, since it may hold a password.
            raise ThroughlineError("BAD_USER_INPUT", "HTTPS_PROXY must be an http or https URL like http://proxy:3128.")
        proxy = httpx.Proxy(url, ssl_context=trust if url.scheme == "https" else None)
    # Each wait holds a connection, and must not keep a call from getting one.
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=20)
    return httpx.AsyncHTTPTransport(verify=trust, proxy=proxy, limits=limits)


def http_url(text: str) -> httpx.URL | None:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        return None
    return url if url.scheme in ("http", "https") and url.host else None
