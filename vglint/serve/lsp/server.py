"""The language server's handlers. All run on one thread, since a workspace has no locks."""

import asyncio
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from vglint import __version__
from vglint.engine.fixes import SUPPRESSION
from vglint.engine.manual import manual
from vglint.engine.registry import rules_under
from vglint.model.errors import UsageError, describe_crash
from vglint.model.findings import Finding
from vglint.serve.lsp.buffers import Buffer, Buffers
from vglint.serve.lsp.positions import Positions
from vglint.serve.tidying import Tidier
from vglint.workspace.workspace import Workspace
from vglint.workspace.workspaces import Workspaces

# Long enough for the keystrokes that are already on their way to be read first.
_NEXT_KEY_SECONDS = 0.005
_PAUSE_SECONDS = 0.3
_FIX_ALL = "source.fixAll.vglint"


class Server(LanguageServer):
    def __init__(self) -> None:
        whole_text = types.TextDocumentSyncKind.Full
        super().__init__("vglint", __version__, text_document_sync_kind=whole_text)
        self.workspaces = Workspaces(os.environ, is_lasting=True)
        self.buffers = Buffers(self.workspaces)
        self._tidier = Tidier(self.workspaces)
        self._chores: dict[Workspace, Iterator[None]] = {}
        self._edited: dict[str, None] = {}
        self._work: asyncio.Task[None] | None = None
        self._complaints: set[str] = set()

    def take(self, buffer: Buffer, text: str, version: int) -> None:
        buffer.data, buffer.version = text.encode(errors="replace"), version
        self._chores.setdefault(buffer.workspace, buffer.workspace.warm_up())
        self._edited[buffer.uri] = None
        self.refresh()

    def refresh(self) -> None:
        if self._work:
            self._work.cancel()
        self._work = asyncio.ensure_future(self._check_all())

    async def _check_all(self) -> None:
        """The edited files at once. The rest waits for a pause, and a keystroke cancels it."""
        await asyncio.sleep(_NEXT_KEY_SECONDS)
        while self._edited:
            self._check(self._edited.popitem()[0], is_quick=True)
        await asyncio.sleep(_PAUSE_SECONDS)
        for uri in [*self.buffers.open]:
            self._check(uri, is_quick=False)
            await asyncio.sleep(_NEXT_KEY_SECONDS)
        for chores in [*self._chores.values()]:
            with suppress(UsageError):  # A check has said what is wrong with the config.
                for _ in chores:
                    await asyncio.sleep(0)
        self._tidier.tidy()

    def _check(self, uri: str, *, is_quick: bool) -> None:
        if buffer := self.buffers.open.get(uri):
            with self.complaining():
                for crash in self.buffers.check(buffer, is_quick=is_quick):
                    self._complain(str(crash))
                diagnostics = [self.diagnostic(buffer, finding) for finding in buffer.findings]
                self.publish(uri, diagnostics, buffer.version)

    def publish(self, uri: str, found: list[types.Diagnostic], version: int | None = None) -> None:
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found, version))

    def positions(self, buffer: Buffer) -> Positions:
        return Positions(buffer.data, self.workspace.position_codec)

    def diagnostic(self, buffer: Buffer, finding: Finding) -> types.Diagnostic:
        root, related = buffer.workspace.project.root, []
        for one in finding.related:
            start = types.Position(one.span.row - 1, 0)
            uri = (root / (one.path or buffer.path)).as_uri()
            place = types.Location(uri, types.Range(start, start))
            related.append(types.DiagnosticRelatedInformation(place, one.message))
        return self.positions(buffer).diagnostic(finding, related)

    @contextmanager
    def complaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._complain(str(error) if isinstance(error, UsageError) else describe_crash(error))

    def _complain(self, text: str) -> None:
        """Once, and not at every keystroke."""
        if text not in self._complaints:
            self._complaints.add(text)
            self.window_show_message(
                types.ShowMessageParams(types.MessageType.Error, f"vglint: {text}")
            )


def _initialized(ls: Server, params: types.InitializedParams) -> None:
    """Any file may bear on the open ones: a config, a manifest or a module."""
    offered = ls.client_capabilities.workspace
    watching = offered.did_change_watched_files if offered else None
    if watching and watching.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        wish = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        ls.client_register_capability(types.RegistrationParams([wish]))


def _opened(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    location = to_fs_path(document.uri) if document.uri.startswith("file:") else None
    if location and (buffer := ls.buffers.add(document.uri, Path(location))):
        ls.take(buffer, document.text, document.version)


def _changed(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if buffer := ls.buffers.open.get(params.text_document.uri):
        text = ls.workspace.get_text_document(buffer.uri).source
        ls.take(buffer, text, params.text_document.version)


def _closed(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    if ls.buffers.open.pop(params.text_document.uri, None):
        ls.publish(params.text_document.uri, [])
        ls.refresh()


def _saved(ls: Server, params: types.DidSaveTextDocumentParams) -> None:
    ls.refresh()


def _files_changed(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    if any("/.git/" not in change.uri for change in params.changes):
        ls.refresh()


def _hover(ls: Server, params: types.HoverParams) -> types.Hover | None:
    """The manual of each rule that has a finding under the cursor."""
    if (buffer := ls.buffers.open.get(params.text_document.uri)) is None:
        return None
    positions = ls.positions(buffer)
    places = ((finding.rule, positions.range_of(finding.span)) for finding in buffer.findings)
    names = {rule for rule, place in places if place.start <= params.position <= place.end}
    pages = [manual(rule) for rule in rules_under(buffer.config) if rule.name in names]
    text = types.MarkupContent(types.MarkupKind.Markdown, "\n".join(pages))
    return types.Hover(text) if pages else None


def _actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction]:
    actions: list[types.CodeAction] = []
    kinds = params.context.only or [types.CodeActionKind.QuickFix]
    if buffer := ls.buffers.open.get(params.text_document.uri):
        with ls.complaining():
            if types.CodeActionKind.QuickFix in kinds:
                rows = range(params.range.start.line + 1, params.range.end.line + 2)
                actions += _quick_fixes(ls, buffer, rows)
            if any(map(_FIX_ALL.startswith, kinds)) and (data := ls.buffers.fixed(buffer)):
                edit = types.WorkspaceEdit({buffer.uri: [ls.positions(buffer).replacement(data)]})
                actions.append(
                    types.CodeAction("vglint: apply all safe fixes", _FIX_ALL, edit=edit)
                )
    return actions


def _quick_fixes(ls: Server, buffer: Buffer, rows: range) -> list[types.CodeAction]:
    positions, actions = ls.positions(buffer), {}
    for finding in ls.buffers.remedies(buffer, rows):
        if fix := finding.fix:
            actions[fix.group == SUPPRESSION, fix.edits] = types.CodeAction(
                f"vglint: {fix.message}",
                types.CodeActionKind.QuickFix,
                [ls.diagnostic(buffer, finding)],
                is_preferred=fix.is_safe,
                edit=types.WorkspaceEdit({buffer.uri: [*map(positions.edit, fix.edits)]}),
            )
    return [actions[key] for key in sorted(actions)]


def serve() -> None:
    server = Server()
    server.feature(types.INITIALIZED)(_initialized)
    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(types.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(_files_changed)
    server.feature(types.TEXT_DOCUMENT_HOVER)(_hover)
    kinds = types.CodeActionOptions([types.CodeActionKind.QuickFix, _FIX_ALL])
    server.feature(types.TEXT_DOCUMENT_CODE_ACTION, kinds)(_actions)
    try:
        # The server closes its streams as it ends, and the command still flushes its own.
        server.start_io(stdout=os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    finally:
        server.workspaces.close()
