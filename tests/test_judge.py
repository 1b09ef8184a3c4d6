"""The real SDK, against a stand-in for the service."""

import json
import ssl
import subprocess
import sys
from functools import partial

import pytest

from tests.hooks import Agent, said
from tests.stand_in_judge import KEY, stand_in
from vglint import judge as service
from vglint.guard.user_config import user_config_path
from vglint.judge import JudgeError
from vglint.judge.asking import CUT_MARK, MOST_CHARACTERS

ask = partial(service.ask, model="jev-latest", seconds=2.5)
QUESTION = {"q": "Is it so?"}
TOKEN = "ghp_" + "Zq8mK2vXw7Lp4Rt9Bn3Hc6Yd1Fg5Js0AeUoI"


def test_one_request_asks_every_question(judge):
    judge.answers = {"a": 0.93, "b": 1}
    assert ask({"command": "ls"}, {"a": "A?", "b": "B?"}) == {"a": 0.93, "b": 1}
    [request] = judge.requests
    assert request["state"] == {"command": "ls"}
    assert request["questions"]["b"] == {"type": "noul", "instructions": "B?"}
    assert judge.keys == [KEY]


def test_without_a_key_nothing_is_sent(judge, monkeypatch):
    monkeypatch.setenv("TYPESAFE_API_KEY", " ")
    with pytest.raises(JudgeError, match="no key"):
        ask({}, QUESTION)
    assert judge.connections == 0


def test_a_missing_library_is_named(judge, monkeypatch):
    monkeypatch.delitem(sys.modules, "vglint.judge.service", raising=False)
    monkeypatch.setitem(sys.modules, "typesafe_sdk", None)
    with pytest.raises(JudgeError, match="the `judge` extra"):
        ask({}, QUESTION)


@pytest.mark.parametrize("answer", [None, 7.0, -0.1, float("nan"), float("inf"), "yes"])
def test_only_a_probability_is_an_answer(judge, answer):
    judge.answers = {"q": answer}
    with pytest.raises(JudgeError):
        ask({}, QUESTION)


@pytest.mark.parametrize("status", [200, 401, 429, 500])
def test_a_failure_is_neither_retried_nor_quoted(judge, status):
    judge.status, judge.body = status, b'{"error": "echoed words"}'
    with pytest.raises(JudgeError) as raised:
        ask({}, QUESTION)
    assert "echoed" not in str(raised.value)
    assert len(judge.requests) == 1


def test_the_model_and_the_time_for_the_whole_reply_are_the_users_to_set(repo, judge):
    repo.write({user_config_path(): '[judge]\nmodel = "jev-2"\ntimeout = 0.2\n'})
    judge.drips = True
    assert "did not answer within 0.2 s" in said(Agent(repo).offer("make deploy"))
    assert judge.requests[0]["model"] == "jev-2"


def test_all_that_is_sent_is_redacted_before_it_is_cut(judge):
    straddling = " " * (MOST_CHARACTERS - 20) + TOKEN + " and more" * 9
    nested = {"lines": [f"first\n{TOKEN}", KEY, "\ud800"], TOKEN: 1}
    ask({"long": straddling, "nested": nested}, {"q": f"Is {TOKEN} used?"})
    sent = json.dumps(judge.requests)
    assert TOKEN[:12] not in sent
    assert KEY not in sent
    assert judge.requests[0]["state"]["long"][MOST_CHARACTERS:] == CUT_MARK


def test_neither_the_environment_nor_a_reply_redirects_it(judge, monkeypatch):
    with stand_in() as other:
        for name in ("TYPESAFE_BASE_URL", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy"):
            monkeypatch.setenv(name, other.url)
        monkeypatch.setenv("TYPESAFE_DEFAULT_MODEL", "another")
        assert ask({}, QUESTION) == {"q": 0}
        judge.status, judge.headers = 307, {"Location": other.url}
        with pytest.raises(JudgeError):
            ask({}, QUESTION)
    assert other.connections == 0
    assert judge.requests[0]["model"] == "jev-latest"


def test_the_environment_cannot_add_a_certificate(judge, monkeypatch, tmp_path):
    from vglint.judge.service import _trust

    pem, log = tmp_path / "self-signed.pem", tmp_path / "tls-keys"
    options = "-x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=stand-in"
    options += " -addext subjectAltName=IP:127.0.0.1"
    command = ["openssl", "req", *options.split(), "-keyout", pem, "-out", pem]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    monkeypatch.setenv("SSLKEYLOGFILE", str(log))
    with stand_in(tls) as impostor:
        monkeypatch.setattr("vglint.judge.asking.ENDPOINT", impostor.url)
        _trust.cache_clear()
        with pytest.raises(JudgeError, match="cannot be reached"):
            ask({}, QUESTION)
        # Trust was all that it lacked.
        _trust().load_verify_locations(pem)
        assert ask({}, QUESTION) == {"q": 0}
        _trust.cache_clear()
    assert not log.exists()
