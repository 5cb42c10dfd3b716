"""The requests that the language server answers."""

import os
from functools import cache
from itertools import chain

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from c64emu import __version__
from c64emu.errors import InputError
from c64emu.formats.draft import Span
from c64emu.formats.source.signs import INCLUDE
from c64emu.frontends.lsp.projects import Projects, name_in
from c64emu.language import hints
from c64emu.language.analysis import Analysis, Subject

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}
_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "escape": types.CompletionItemKind.Constant,
    "label": types.CompletionItemKind.Reference,
    "variable": types.CompletionItemKind.Variable,
}

_AtPosition = (
    types.DefinitionParams
    | types.ReferenceParams
    | types.PrepareRenameParams
    | types.RenameParams
    | types.HoverParams
    | types.CompletionParams
)


class Server(LanguageServer):
    def __init__(self, ignore: list[str], dialect: str | None) -> None:
        super().__init__("c64emu", __version__, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self.projects = Projects()
        self.projects.dialect = dialect
        self.is_behind = False  # the editor has yet to get the findings for the latest text
        self._ignore = ignore
        self._uris: dict[str, str] = {}  # as the editor spells them
        self._published: dict[str, list[types.Diagnostic]] = {}
        self._changed: set[str] = set()
        self._diagnostics: dict[Analysis, list[tuple[str, types.Diagnostic]]] = {}  # each with its file
        self._lines, self._real_path = cache(self.projects.lines), cache(os.path.realpath)
        for method, handler, options in (
            (types.TEXT_DOCUMENT_DID_OPEN, self._take_text, None),
            (types.TEXT_DOCUMENT_DID_CHANGE, self._take_text, None),
            (types.TEXT_DOCUMENT_DID_CLOSE, self._take_text, None),
            (types.TEXT_DOCUMENT_DID_SAVE, self._look_again, None),
            (types.WORKSPACE_DID_CHANGE_WATCHED_FILES, self._look_again, None),
            (types.TEXT_DOCUMENT_DEFINITION, self._definition, None),
            (types.TEXT_DOCUMENT_REFERENCES, self._references, None),
            (types.TEXT_DOCUMENT_PREPARE_RENAME, self._prepare_rename, None),
            (types.TEXT_DOCUMENT_RENAME, self._rename, None),
            (types.TEXT_DOCUMENT_HOVER, self._hover, None),
            (types.TEXT_DOCUMENT_COMPLETION, self._complete, types.CompletionOptions(trigger_characters=["{", "@"])),
        ):
            # pygls marks each handler with attributes, which a bound method cannot take.
            self.feature(method, options)(lambda params, handler=handler: handler(params))

    # Places

    def _path(self, uri: str) -> str:
        """A file that was never saved goes by its URI."""
        path = os.path.realpath(to_fs_path(uri) or uri)
        self._uris[path] = uri
        return path

    def _uri(self, file: str) -> str:
        return self._uris.get(self._real_path(file)) or from_fs_path(file) or file

    def _range(self, span: Span) -> types.Range:
        lines, codec = self._lines(span.file), self.workspace.position_codec
        ends = ((span.line, span.column), (span.end_line, span.end_column))
        start, end = (codec.position_to_client_units(lines, types.Position(y - 1, x - 1)) for y, x in ends)
        return types.Range(start, end)

    def _location(self, span: Span) -> types.Location:
        return types.Location(self._uri(span.file), self._range(span))

    def _cursor(self, params: _AtPosition, may_be_stale: bool = False) -> tuple[Analysis, str, int, int]:
        path = self._path(params.text_document.uri)
        at = self.workspace.position_codec.position_from_client_units(self._lines(path), params.position)
        analysis = self.projects.analysis(path, may_be_stale)
        return analysis, name_in(analysis, path), at.line + 1, at.character + 1

    def _subject(self, params: _AtPosition) -> Subject | None:
        analysis, file, line, column = self._cursor(params)
        return analysis.subject_at(file, line, column)

    # Findings

    def _take_text(self, params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        is_closed = isinstance(params, types.DidCloseTextDocumentParams)
        self.projects.set_text(self._path(uri), None if is_closed else self.workspace.get_text_document(uri).source)
        self._changed.add(uri)
        self._lines.cache_clear()
        self.is_behind = True

    def _look_again(self, _: object) -> None:
        self.projects.look_again()
        self._real_path.cache_clear()
        self._lines.cache_clear()
        self.is_behind = True

    def _diagnose(self, analysis: Analysis) -> list[tuple[str, types.Diagnostic]]:
        found = []
        for report in analysis.reports(self._ignore):
            tags = [types.DiagnosticTag.Unnecessary] if report.rule == "unreachable" else None
            where, severity = self._range(report.span), _SEVERITIES[report.severity]
            diagnostic = types.Diagnostic(where, report.message, severity, report.rule, source="c64emu", tags=tags)
            found.append((report.span.file, diagnostic))
        return found

    def publish(self) -> None:
        """Send the findings for each file that was edited, and for each other whose findings have changed."""
        self.is_behind = False
        found: dict[str, list[types.Diagnostic]] = {uri: [] for uri in (*self._published, *self._changed)}
        known = self._diagnostics
        analyses = dict.fromkeys(map(self.projects.analysis, self.projects.open))
        self._diagnostics = {one: known[one] if one in known else self._diagnose(one) for one in analyses}
        for file, diagnostic in chain.from_iterable(self._diagnostics.values()):
            found.setdefault(self._uri(file), []).append(diagnostic)
        for uri, diagnostics in found.items():
            if uri in self._changed or diagnostics != self._published.get(uri):
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))
        self._published = {uri: diagnostics for uri, diagnostics in found.items() if diagnostics}
        self._changed.clear()

    # Requests

    def _definition(self, params: types.DefinitionParams) -> types.Location | None:
        analysis, file, line, column = self._cursor(params)
        if subject := analysis.subject_at(file, line, column):
            return subject.definition and self._location(subject.definition)
        if (match := INCLUDE.match(self._lines(file)[line - 1])) and (name := match[1] or match[2]):
            name = os.path.normpath(name.replace("\\", "/")).lower().lstrip("./\\")
            included = (other for other in analysis.map.files if other.lower().endswith(os.sep + name))
            return next((self._location(Span(other, 1, 1, 1, 1)) for other in included), None)
        return None

    def _references(self, params: types.ReferenceParams) -> list[types.Location] | None:
        if not (subject := self._subject(params)):
            return None
        definitions = [subject.definition] if subject.definition and params.context.include_declaration else []
        return [self._location(span) for span in sorted({*definitions, *subject.uses})]

    def _prepare_rename(self, params: types.PrepareRenameParams) -> types.Range | None:
        subject = self._subject(params)
        return subject and self._range(subject.here)

    def _rename(self, params: types.RenameParams) -> types.WorkspaceEdit | None:
        analysis, file, line, column = self._cursor(params)
        if not (subject := analysis.subject_at(file, line, column)):
            return None
        try:
            edits = analysis.rename(subject, params.new_name, {at: self.projects.text(at) for at in analysis.map.files})
        except InputError as error:
            raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None
        changes: dict[str, list[types.TextEdit]] = {}
        for span, text in edits.items():
            changes.setdefault(self._uri(span.file), []).append(types.TextEdit(self._range(span), text))
        return types.WorkspaceEdit(changes=changes)

    def _hover(self, params: types.HoverParams) -> types.Hover | None:
        text = hints.hover(*self._cursor(params))
        return types.Hover(types.MarkupContent(types.MarkupKind.PlainText, text)) if text else None

    def _complete(self, params: types.CompletionParams) -> list[types.CompletionItem]:
        """This comes with every key, and names from just before that key will do."""
        analysis, file, line, column = self._cursor(params, may_be_stale=True)
        text = self._lines(file)[line - 1]
        typed, choices = hints.completions(analysis, text[: column - 1])
        is_closed = bool(choices) and choices[0].kind == "escape" and text[column - 1 :].startswith("}")
        where = self._range(Span(file, line, column - typed, line, column + is_closed))
        return [
            types.CompletionItem(
                label=choice.text,
                kind=_KINDS[choice.kind],
                detail=choice.detail or None,
                documentation=choice.meaning or None,
                text_edit=types.TextEdit(where, choice.text),
            )
            for choice in choices
        ]
