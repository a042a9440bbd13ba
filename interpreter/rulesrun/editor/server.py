"""The language server: turns each request of the protocol into a call on the modules beside it."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import os
import sys
import time
from importlib import metadata

from lsprotocol import types
from pygls import uris
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from rulesrun.check.merge import phrases_beside
from rulesrun.check.sources import Sources
from rulesrun.editor import completion, describing, names, references, rename
from rulesrun.editor.document import Document
from rulesrun.editor.highlighting import pieces
from rulesrun.editor.project import Project
from rulesrun.syntax.diagnostics import Diagnostic, RulesError, Span
from rulesrun.syntax.formatter import format_text
from rulesrun.syntax.paths import as_on_disk

_PAUSE_SECONDS = 0.2
# Not every editor says when a file changes on disk, so what was read is trusted only briefly.
_FRESH_SECONDS = 2.0
_TOKEN_TYPES = {
    "comment": "comment",
    "keyword": "keyword",
    "declared": "function",
    "text": "string",
    "number": "number",
    "heading": "property",
    "name": "variable",
}
_LEGEND = types.SemanticTokensLegend(list(_TOKEN_TYPES.values()), [])
_Item = types.CompletionItemKind
_ITEM_KINDS = {
    **dict.fromkeys(names.ROUTINE_KINDS, _Item.Function),
    **dict.fromkeys(("zone", "counter", "value"), _Item.Variable),
    **dict.fromkeys(("option", "definition", "built in"), _Item.Constant),
    **dict.fromkeys(("file", "bundled"), _Item.File),
    "column": _Item.Field,
    "keyword": _Item.Keyword,
}
_Pointing = (
    types.HoverParams
    | types.DefinitionParams
    | types.ReferenceParams
    | types.PrepareRenameParams
    | types.RenameParams
)

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}


class Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, because pygls counts lines differently from editors when it applies edits.
        super().__init__("rulesrun", metadata.version("rulesrun"), types.TextDocumentSyncKind.Full)
        self.is_shut_down = self.has_exited = False
        self._project: Project | None = None
        self._read_at = 0.0
        self._checking: asyncio.Task[None] | None = None

    @property
    def project(self) -> Project:
        if self._project is None or time.monotonic() - self._read_at > _FRESH_SECONDS:
            roots = [folder.uri for folder in self.workspace.folders.values()]
            roots = roots or list(filter(None, [self.workspace.root_uri]))
            opened = self.workspace.text_documents.values()
            buffers = {path_of(document.uri): document.source for document in opened}
            self._project = Project([path_of(root) for root in roots], buffers)
            self._read_at = time.monotonic()
        return self._project

    def document(self, path: str) -> Document:
        encoding = self.workspace.position_encoding or "utf-16"
        return Document(self.project.text(path), getattr(encoding, "value", encoding))

    def uri(self, path: str) -> str:
        opened = (document.uri for document in self.workspace.text_documents.values())
        return next((uri for uri in opened if path_of(uri) == path), uris.from_fs_path(path) or "")

    def locations(self, spans: list[Span]) -> list[types.Location]:
        documents = {path: self.document(path) for path in {span.source.path for span in spans}}
        return [
            types.Location(self.uri(span.source.path), documents[span.source.path].range(span))
            for span in spans
        ]

    def pointed_at(self, params: _Pointing) -> tuple[str, names.Occurrence | None]:
        path = path_of(params.text_document.uri)
        place = self.document(path).place(params.position)
        return path, names.occurrence_at(self.project.analyses(path), path, *place)

    def forget(self) -> None:
        self._project = None

    def files_changed(self, first_uri: str = "") -> None:
        self.forget()
        if self._checking:
            self._checking.cancel()
        self._checking = asyncio.create_task(self._check_open_files(first_uri))
        self._checking.add_done_callback(self._report_failure)

    def _report_failure(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.report_server_error(error, None)

    async def _check_open_files(self, first_uri: str) -> None:
        await asyncio.sleep(_PAUSE_SECONDS)
        opened = self.workspace.text_documents.values()
        for file in sorted(opened, key=lambda file: file.uri != first_uri):
            path = path_of(file.uri)
            document = self.document(path)
            found = [_diagnostic(one, document) for one in self.project.diagnostics(path)]
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(file.uri, found, file.version)
            )
            # Lets a request or another keystroke in.
            await asyncio.sleep(0.01)

    def report_server_error(self, error: Exception, source: object) -> None:
        # The editor shows a refusal itself.
        if not isinstance(error, JsonRpcException):
            super().report_server_error(error, source)  # type: ignore[arg-type]


def path_of(uri: str) -> str:
    """A text that was never saved gets a path where there is no file."""
    path = uris.to_fs_path(uri) or os.path.abspath(uri.replace("/", "-"))
    return as_on_disk(os.path.normpath(path))


def _diagnostic(found: Diagnostic, document: Document) -> types.Diagnostic:
    assert found.span
    return types.Diagnostic(
        range=document.range(found.span),
        message="\n".join(filter(None, (found.message, *found.notes, found.hint))),
        severity=_SEVERITIES[found.severity],
        source="rulesrun",
    )


def _refused(refusal: rename.Refusal) -> JsonRpcException:
    return JsonRpcException(str(refusal), types.LSPErrorCodes.RequestFailed.value)


server = Server()


def serve() -> bool:
    """False if told to `exit` with no `shutdown` first, which the protocol counts as a failure."""
    # A refused rename is an answer, not a fault to log.
    handler = logging.StreamHandler()
    handler.addFilter(lambda log: not (log.exc_info and log.exc_info[0] is JsonRpcException))
    logging.basicConfig(level=logging.ERROR, handlers=[handler])
    # pygls closes the stream that it writes to, so it gets one of its own.
    with contextlib.suppress(OSError), open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
    return server.is_shut_down or not server.has_exited


@server.feature(types.SHUTDOWN)
def _shut_down(params: None) -> None:
    server.is_shut_down = True


@server.feature(types.EXIT)
def _exit(params: None) -> None:
    server.has_exited = True


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.files_changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.files_changed(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.files_changed(params.text_document.uri)


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
    server.files_changed()


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    nothing = types.PublishDiagnosticsParams(params.text_document.uri, [])
    server.text_document_publish_diagnostics(nothing)
    server.files_changed()


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(['"', "{"]))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    path = path_of(params.text_document.uri)
    document = server.document(path)
    line, column = document.place(params.position)
    asked = params.context and params.context.trigger_character
    if asked == '"' and document.lines[line - 1][: column - 1].count('"') % 2 == 0:
        return []  # That quote closed a name.
    context = server.project.context_while_typing(path, document.lines, line)
    start, end, items = completion.suggest(document.lines, line, column, context, path)
    replaced = document.between(document.offset(line, start + 1), document.offset(line, end + 1))
    return [
        types.CompletionItem(
            item.label,
            kind=_ITEM_KINDS.get(item.kind, _Item.EnumMember),
            detail=item.kind,
            sort_text=f"{index:05}",
            filter_text=item.text if document.lines[line - 1].startswith('"', start) else None,
            text_edit=types.TextEdit(replaced, item.text),
        )
        for index, item in enumerate(items)
    ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    path, found = server.pointed_at(params)
    if not found or not found.meaning:
        return None
    text = describing.hover(found.meaning, server.project.analyses(path)[0].context.rules, path)
    content = types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.Hover(content, server.document(path).range(found.span))


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
def _definition(params: types.DefinitionParams) -> list[types.Location]:
    path, found = server.pointed_at(params)
    line, _ = server.document(path).place(params.position)
    span = found and found.meaning and found.meaning.span
    span = span or names.link_at(server.project.analysis(path), path, line)
    return server.locations([span] if span else [])


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
def _references(params: types.ReferenceParams) -> list[types.Location]:
    path, found = server.pointed_at(params)
    if not found or not found.meaning:
        return []
    uses = references.reach(server.project, path, references.means(found.meaning)).occurrences
    left_out = None if params.context.include_declaration else found.meaning.span
    return server.locations([use.span for use in uses if use.span != left_out])


@server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder:
    path, found = server.pointed_at(params)
    try:
        meaning = rename.renamable(server.project, found)
    except rename.Refusal as refusal:
        raise _refused(refusal) from None
    assert found
    return types.PrepareRenamePlaceholder(server.document(path).range(found.span), meaning.name)


@server.feature(types.TEXT_DOCUMENT_RENAME)
def _rename(params: types.RenameParams) -> types.WorkspaceEdit:
    server.forget()
    path, found = server.pointed_at(params)
    project = server.project
    try:
        texts = rename.rename(project, path, rename.renamable(project, found), params.new_name)
    except rename.Refusal as refusal:
        raise _refused(refusal) from None
    edits = {server.uri(file): server.document(file).edits(text) for file, text in texts.items()}
    return types.WorkspaceEdit(changes=edits)


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    path = path_of(params.text_document.uri)
    return describing.outline(server.document(path), path)


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    path = path_of(params.text_document.uri)
    document = server.document(path)
    try:
        return document.edits(format_text(document.text, path, phrases_beside(Sources(path))))
    except RulesError:
        return []  # The mistake is already underlined.


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, _LEGEND)
def _colours(params: types.SemanticTokensParams) -> types.SemanticTokens:
    document = server.document(path_of(params.text_document.uri))
    roles = list(_TOKEN_TYPES)
    data: list[int] = []
    last = types.Position(0, 0)
    for piece in (piece for piece in pieces("\n".join(document.lines)) if piece.role in roles):
        start, end = (
            document.position(document.offset(piece.line + 1, column + 1))
            for column in (piece.start, piece.end)
        )
        step = start.character - (last.character if start.line == last.line else 0)
        width = end.character - start.character
        data += start.line - last.line, step, width, roles.index(piece.role), 0
        last = start
    return types.SemanticTokens(data)
