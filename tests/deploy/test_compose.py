import shlex

import pytest
from starlette.requests import HTTPConnection

from quoth.server.guard import AccessControl
from quoth.settings import Settings

REQUIRED = {"QUOTH_DOMAIN": "quoth.example", "QUOTH_TOKEN": "t", "POSTGRES_PASSWORD": "p", "SEARXNG_SECRET": "s"}


@pytest.mark.parametrize("missing", REQUIRED)
def test_neither_the_file_nor_the_example_has_a_default_for(missing, compose):
    with pytest.raises(KeyError, match=missing):
        compose(**{name: value for name, value in REQUIRED.items() if name != missing})


def test_only_caddy_publishes_ports(compose):
    assert [name for name, service in compose(**REQUIRED).items() if "ports" in service] == ["caddy"]


def test_the_server_listens_where_caddy_looks_and_answers_to_the_domain(compose, monkeypatch):
    services = compose(**REQUIRED)
    name, port = services["caddy"]["environment"]["QUOTH_UPSTREAM"].split(":")
    assert shlex.split(services[name]["command"]) == ["serve", "--host", "0.0.0.0", "--port", port]
    for setting, value in services[name]["environment"].items():
        monkeypatch.setenv(setting, value)
    request = HTTPConnection({"type": "http", "path": "/", "headers": [(b"host", b"quoth.example")]})
    assert AccessControl("0.0.0.0", Settings.load()).refusal(request) is None


def test_documents_are_read_only_and_at_one_path_for_server_and_workers(compose):
    services = compose(**REQUIRED, QUOTH_DOCUMENTS="/srv/papers")
    assert shlex.split(services["server"]["command"])[-2:] == ["--docs", "/documents"]
    assert all("/srv/papers:/documents:ro" in services[name]["volumes"] for name in ("server", "worker"))
