import io
import zipfile

import openpyxl


def workbook(hidden=(), money_format="General", merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
        for cell in sheet["B"]:
            cell.number_format = money_format
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return file.getvalue()


def archive(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in parts.items():
            zipped.writestr(name, data)
    return file.getvalue()


def parts_of(book):
    with zipfile.ZipFile(io.BytesIO(book)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def rewritten(book, rewrite, **more_parts):
    parts, sheet = parts_of(book), "xl/worksheets/sheet1.xml"
    return archive({**parts, sheet: rewrite(parts[sheet]), **more_parts})


def edited(book, old, new):
    """The workbook as another program would have written it."""
    parts = parts_of(book)
    assert any(old in part for part in parts.values())
    return archive({name: part.replace(old, new) for name, part in parts.items()})
