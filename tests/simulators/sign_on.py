"""A provider of OpenID Connect with the peculiarities of Entra ID or of Google, and tokens that are wrong to order.

with Provider("entra") as provider:
    provider.person = {"oid": "1", "preferred_username": "ida@acme.example", "roles": ["Controller"]}
    run(env=provider.env(public_url))
"""

import hashlib
import hmac
import secrets
from collections.abc import Callable
from typing import Literal
from urllib.parse import urlencode

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import padding

from simulators.signing import base64url, rsa_key, web_token
from simulators.simulator import Simulator
from simulators.wire import Json, Reply, Request, html_reply, json_reply

TENANT = "7d3c1f52-9b0e-4a67-8c21-5e4f6a7b8c90"
DOMAIN = "acme.example"
MOST_GROUPS = 200


class Provider(Simulator):
    """Whoever opens its page is signed in at once, as `person`."""

    ORIGINS = ("issuer", "endpoints")
    KINDS = ("metadata", "authorize", "token", "keys", "unknown")

    def __init__(self, vendor: Literal["entra", "google"]) -> None:
        super().__init__(0)
        self.vendor = vendor
        self.issuer = self.urls["issuer"] + (f"/{TENANT}/v2.0" if vendor == "entra" else "")
        self.stated_issuer = self.issuer
        """What the metadata says. Under `common`, Entra ID gives a template."""
        self.client_id, self.secret = "sheaf-client", f"Qx8~{secrets.token_hex(8)}+a&b=c"
        self.redirect_uri = ""
        self.person: Json | None = {"oid": "oid-1", "sub": "sub-1", "email": f"ida@{DOMAIN}"}
        """Claims, which override the usual ones; a value of None leaves one out. None declines to sign in."""
        self.published_keys = ["old", "first"]
        self.signing_key = "first"
        self.header: Json = {}
        """Overrides for the token's header."""
        self._codes: dict[str, tuple[dict[str, str], Json]] = {}

    def env(self, public_url: str) -> dict[str, str]:
        self.redirect_uri = f"{public_url}/signed-on"
        client = {"SSO__CLIENT_ID": self.client_id, "SSO__CLIENT_SECRET": self.secret}
        vendor = {"SSO__PROVIDER": self.vendor, "SSO__DOMAINS": f"other.example, {DOMAIN.upper()}"}
        return {"SERVER__PUBLIC_URL": public_url, "SSO__ISSUER": self.issuer, **client, **vendor}

    def _classify(self, request: Request) -> None:
        name = request.path.rpartition("/")[2]
        request.kind = "metadata" if name == "openid-configuration" else name if name in self.KINDS else "unknown"

    def _error(self, request: Request, status: int) -> Reply:
        return html_reply(status)

    def _answer(self, request: Request) -> Reply:
        answers = {"metadata": self._metadata, "authorize": self._authorize, "token": self._token, "keys": self._keys}
        return answers[request.kind](request) if request.kind in answers else html_reply(404)

    def _metadata(self, _: Request) -> Reply:
        # Google's endpoints are on other hosts than its issuer, and only Google says that it takes PKCE.
        base = self.urls["endpoints" if self.vendor == "google" else "issuer"]
        pkce = {"code_challenge_methods_supported": ["S256"]} if self.vendor == "google" else {}
        pages = {"authorization_endpoint": f"{base}/authorize", "token_endpoint": f"{base}/token"}
        return json_reply({"issuer": self.stated_issuer, "jwks_uri": f"{base}/keys", **pages, **pkce})

    def _keys(self, _: Request) -> Reply:
        def jwk(name: str) -> Json:
            modulus = base64url(rsa_key(name).public_key().public_numbers().n.to_bytes(256))
            algorithm = {"alg": "RS256"} if self.vendor == "google" else {}
            return {"kty": "RSA", "use": "sig", "kid": name, "n": modulus, "e": "AQAB", **algorithm}

        return json_reply({"keys": [jwk(name) for name in self.published_keys]})

    def _authorize(self, request: Request) -> Reply:
        asked = request.query
        if (asked["client_id"], asked["redirect_uri"], asked["code_challenge_method"]) != (
            self.client_id,
            self.redirect_uri,
            "S256",
        ):
            return html_reply(400)
        answer = {"error": "access_denied"}
        if self.person is not None:
            answer = {"code": secrets.token_urlsafe(24)}
            self._codes[answer["code"]] = (asked, self.person)
        if self.vendor == "google":
            answer["iss"] = self.issuer
        return Reply(302, headers={"Location": f"{self.redirect_uri}?{urlencode(answer | {'state': asked['state']})}"})

    def _token(self, request: Request) -> Reply:
        form = request.form
        if (form.get("client_id"), form.get("client_secret")) != (self.client_id, self.secret):
            return json_reply({"error": "invalid_client", "error_codes": [7000215]}, 401)
        asked, person = self._codes.pop(form["code"], ({}, {}))
        challenge = base64url(hashlib.sha256(form["code_verifier"].encode()).digest())
        if (challenge, form["redirect_uri"]) != (asked.get("code_challenge"), asked.get("redirect_uri")):
            return json_reply({"error": "invalid_grant"}, 400)
        return json_reply({"access_token": "opaque", "id_token": self._signed(self._claims(person, asked["nonce"]))})

    def _claims(self, person: Json, nonce: str) -> Json:
        now = int(self.clock.now())
        claims: Json = {"iss": self.issuer, "aud": self.client_id, "iat": now, "nbf": now, "exp": now + 3600}
        claims |= {"nonce": nonce} | ({"tid": TENANT} if self.vendor == "entra" else {"hd": DOMAIN}) | person
        if len(claims.get("groups") or []) > MOST_GROUPS:
            claims |= {"groups": None, "_claim_names": {"groups": "src1"}}
        return {name: value for name, value in claims.items() if value is not None}

    def _signed(self, claims: Json) -> str:
        header = {"alg": "RS256", "kid": self.signing_key} | self.header
        key = rsa_key(self.signing_key)
        signers: dict[str, Callable[[bytes], bytes]] = {
            "RS256": lambda text: key.sign(text, padding.PKCS1v15(), hashes.SHA256()),
            "HS256": lambda text: hmac.digest(self.secret.encode(), text, "sha256"),
            "none": lambda _: b"",
        }
        return web_token(header, claims, signers[header["alg"]])
