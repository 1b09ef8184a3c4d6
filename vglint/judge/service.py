"""One request through TypeSafe's SDK. Importing this takes a quarter of a second."""

import ssl
from collections.abc import Mapping
from functools import cache
from queue import Empty, SimpleQueue
from threading import Thread

import certifi
import httpx2
import typesafe_sdk as sdk

from vglint.judge.errors import JudgeError


def request(
    endpoint: str,
    key: str,
    state: Mapping[str, str],
    questions: Mapping[str, str],
    model: str,
    seconds: float,
) -> dict[str, float]:
    outcomes: SimpleQueue[dict[str, float] | Exception] = SimpleQueue()

    def exchange(http: httpx2.Client) -> None:
        try:
            client = sdk.TypeSafeClient(
                api_key=key,
                base_url=endpoint,
                model=model,
                retry=sdk.RetryPolicy(max_retries=0),
                http_client=http,
                compression=False,
            )
            nouls = {name: sdk.Noul(instructions=text) for name, text in questions.items()}
            reply = client.system_one(state=dict(state), questions=nouls)
            outcomes.put({name: answer.noul for name, answer in reply.nouls.items()})
        except Exception as error:
            outcomes.put(error)

    with httpx2.Client(
        verify=_trust(), trust_env=False, follow_redirects=False, timeout=seconds
    ) as http:
        # The library's time-out is for each read, and a name lookup has none.
        Thread(target=exchange, args=(http,), daemon=True).start()
        try:
            outcome = outcomes.get(timeout=seconds)
        except Empty:
            outcome = TimeoutError()
    if isinstance(outcome, Exception):
        raise JudgeError(_describe(outcome, seconds))
    return outcome


@cache
def _trust() -> ssl.SSLContext:
    """A default context would obey SSL_CERT_FILE, SSL_CERT_DIR and SSLKEYLOGFILE."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(certifi.where())
    return context


def _describe(error: Exception, seconds: float) -> str:
    """The error's own text is left out, since it may quote the reply."""
    match error:
        case TimeoutError() | sdk.TypeSafeAPITimeoutError():
            return f"the judge did not answer within {seconds:g} s"
        case sdk.TypeSafeAPIConnectionError():
            return "the judge cannot be reached"
        case sdk.TypeSafeAuthenticationError():
            return "the judge refused the key"
        case sdk.TypeSafeAPIResponseValidationError():
            return "the judge's reply is invalid"
    return f"the request to the judge failed with {type(error).__name__}"
