"""A client that does nothing by itself, for testing the simulators: no redirect, retry or decoding."""

import http.client
import json
from contextlib import closing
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


def ask_once(connection, method, target, body, headers):
    with closing(connection):
        connection.request(method, target, body, headers)
        response = connection.getresponse()
        return Answer(response.status, response.headers, response.read())


def fetch(url, headers=None, body=None, method=None):
    method = method or ("GET" if body is None else "POST")
    return ask_once(connect(url), method, "/" + url.split("/", 3)[3], body, headers or {})


def post_form(url, form):
    body = form if isinstance(form, str) else urlencode({name: value for name, value in form.items() if value})
    return fetch(url, {"Content-Type": "application/x-www-form-urlencoded"}, body)
