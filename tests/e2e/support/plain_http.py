"""A client that does nothing by itself, for testing the simulators: no redirect, retry or decoding."""

import http.client
import json
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def error(self):
        return self.json["error"]


def connect(url):
    return http.client.HTTPConnection(urlsplit(url).netloc, timeout=30)


def fetch(url, headers=None, body=None, method=None):
    connection = connect(url)
    try:
        connection.request(
            method or ("GET" if body is None else "POST"), "/" + url.split("/", 3)[3], body, headers or {}
        )
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())
    finally:
        connection.close()


def post_form(url, form):
    body = form if isinstance(form, str) else urlencode({name: value for name, value in form.items() if value})
    return fetch(url, {"Content-Type": "application/x-www-form-urlencoded"}, body)
