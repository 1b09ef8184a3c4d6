"""The modules that runtimes and frameworks supply without a package of that name."""

import re
from collections.abc import Iterable

_ANY_PREFIX = """
_http_agent _http_client _http_common _http_incoming _http_outgoing _http_server _stream_duplex
_stream_passthrough _stream_readable _stream_transform _stream_wrap _stream_writable _tls_common
_tls_wrap assert assert/strict async_hooks buffer child_process cluster console constants crypto
dgram diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector
inspector/promises module net os path path/posix path/win32 perf_hooks process punycode querystring
readline readline/promises repl stream stream/consumers stream/promises stream/web string_decoder
sys timers timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads zlib
"""
_PREFIX_ONLY = "quic sea sqlite test test/reporters"
NODE_MODULES = frozenset(
    (*_ANY_PREFIX.split(), *(f"node:{name}" for name in f"{_ANY_PREFIX} {_PREFIX_ONLY}".split()))
)
_OF_OTHER_HOSTS = re.compile(r"(?:bun|vscode|atom|pnpapi|k6|meteor|original-fs)(?:/|$)")

_NITRO = "h3|nitropack|nitro|ofetch|ufo|defu|consola|unstorage|#.*"
# What the code of a project may import once it depends on the package on the left.
_SUPPLIED = {
    "@docusaurus/core": "@(?:docusaurus|theme|theme-original|theme-init|site|generated)",
    "@nuxt/kit": "#.*",
    "@redwoodjs/core": "src|types|api|web",
    "@tanstack/react-start": "#tanstack.*",
    "astro": "astro.*",
    "ember-source": "@ember|@glimmer|ember|rsvp",
    "expo": "@expo/vector-icons",
    "gatsby": "@reach/router",
    "jest": "@jest/globals",
    "next": "server-only|client-only|styled-jsx",
    "nitropack": _NITRO,
    "nuxt": f"vue|vue-router|@unhead/vue|assets|public|{_NITRO}",
    "quasar": "src|app|components|layouts|pages|assets|boot|stores|#q-app",
    "sapper": "@sapper",
    "umi": "@@",
    "vite-plugin-windicss": "windi.css",
    "unocss": "uno.css",
    "vitepress": "vue|@theme",
    "wxt": "#imports",
}


def is_built_in(specifier: str) -> bool:
    return specifier in NODE_MODULES or _OF_OTHER_HOSTS.match(specifier) is not None


def is_supplied(specifier: str, dependencies: Iterable[str]) -> bool:
    patterns = (_SUPPLIED[name] for name in dependencies if name in _SUPPLIED)
    return any(re.match(f"(?:{pattern})(?:/|$)", specifier) for pattern in patterns)
