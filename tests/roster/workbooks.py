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


def ods(rows):
    def cell(value):
        kind = {str: "string", bool: "boolean"}.get(type(value), "float")
        key = "value" if kind == "float" else f"{kind}-value"
        text = str(value).lower() if kind == "boolean" else value
        return f'<table:table-cell office:value-type="{kind}" office:{key}="{text}"/>'

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="Lap">{body}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    mimetype = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": mimetype, "META-INF/manifest.xml": "<m/>", "content.xml": content})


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
