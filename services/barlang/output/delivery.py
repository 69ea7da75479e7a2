"""Writes and prints a document as a command's flags ask."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

from barlang.output import Document
from barlang.output.spreadsheets import to_csv, to_xlsx
from barlang.output.targets import (
    Input,
    Target,
    check_targets,
    csv_target,
    page_target,
    save,
    workbook_target,
)
from barlang.output.terminal import print_document, print_json


@dataclass(frozen=True)
class Delivery:
    command: str
    html: Path | None = None
    csv: Path | None = None
    xlsx: Path | None = None
    as_json: bool = False
    details: bool = False
    force: bool = False

    @classmethod
    def checked(
        cls, command: str, request: object, inputs: Iterable[Input], others: Iterable[Target] = ()
    ) -> Self:
        """Takes its fields from the request's flags of the same names.

        Raises BadInput if a file may not be written, so call it before the work. `others` are
        files that the command writes by itself.
        """
        flags = [flag.name for flag in fields(cls)[1:] if hasattr(request, flag.name)]
        delivery = cls(command, **{flag: getattr(request, flag) for flag in flags})
        check_targets([*delivery._targets(), *others], inputs, delivery.force)
        return delivery

    def deliver(self, document: Document) -> None:
        try:
            self.write(document)
        finally:  # A full disk must not cost the result.
            if self.as_json:
                print_json(document.record)
            else:
                print_document(document, self.details)

    def write(self, document: Document) -> None:
        check_targets(self._targets(), [], self.force)  # A file may have come during the work.
        if self.csv:
            save(self.csv, to_csv(document.rows, document.lang))
        if self.xlsx:
            save(self.xlsx, to_xlsx(document.rows))
        if self.html:
            from barlang.output.page import to_html

            save(self.html, to_html(document, self.command).encode())

    def _targets(self) -> list[Target]:
        kinds = ((self.html, page_target), (self.csv, csv_target), (self.xlsx, workbook_target))
        return [target(path, self.command) for path, target in kinds if path]
