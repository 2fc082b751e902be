"""Keys and JSON Web Tokens."""

import base64
import json
from collections.abc import Callable
from functools import cache

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from simulators.wire import Json


@cache
def rsa_key(name: str) -> rsa.RSAPrivateKey:
    """Making one takes a tenth of a second, so in one process a name always gives the same."""
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def key_pem(key: rsa.RSAPrivateKey) -> str:
    form = (serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return key.private_bytes(*form).decode()


def base64url(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def from_base64url(text: str) -> bytes:
    """Strictly: no padding, and no other alphabet."""
    data = base64.urlsafe_b64decode(text + "==")
    if base64url(data) != text:
        raise ValueError("not base64url")
    return data


def web_token(header: Json, claims: Json, sign: Callable[[bytes], bytes]) -> str:
    text = ".".join(base64url(json.dumps(part).encode()) for part in (header, claims))
    return f"{text}.{base64url(sign(text.encode()))}"
