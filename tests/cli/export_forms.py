"""Writes a result set in each form that clients, Dumpling and spreadsheets give. None stands for NULL."""

import csv
import html
import io
import unicodedata


def shown(value):
    return "NULL" if value is None else str(value)


def width(text):
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def box(columns, rows):
    widths = [max(len(shown(cell).encode()) for cell in cells) for cells in zip(columns, *rows, strict=True)]
    rule = "+" + "+".join("-" * (size + 2) for size in widths) + "+\n"

    def line(cells):
        padded = []
        for cell, size in zip(cells, widths, strict=True):
            padding = " " * (size - width(shown(cell)))
            padded.append(padding + shown(cell) if isinstance(cell, int) else shown(cell) + padding)
        return "| " + " | ".join(padded) + " |\n"

    return rule + line(columns) + rule + "".join(map(line, rows)) + rule


def escaped(text, extra=""):
    for character, letter in {"\\": "\\", "\n": "n", "\t": "t", **{mark: mark for mark in extra}}.items():
        text = text.replace(character, "\\" + letter)
    return text


def batch(columns, rows):
    return "".join("\t".join(escaped(shown(cell)) for cell in row) + "\n" for row in [columns, *rows])


def raw_batch(columns, rows):
    return "".join("\t".join(map(shown, row)) + "\n" for row in [columns, *rows])


def vertical(columns, rows):
    longest = max(map(len, columns))
    return "".join(
        f"{'*' * 27} {number}. row {'*' * 27}\n"
        + "".join(f"{name:>{longest}}: {shown(cell)}\n" for name, cell in zip(columns, row, strict=True))
        for number, row in enumerate(rows, 1)
    )


def separated(separator, quoting=csv.QUOTE_MINIMAL):
    def write(columns, rows):
        out = io.StringIO()
        csv.writer(out, delimiter=separator, quoting=quoting, lineterminator="\n").writerows([columns, *rows])
        return out.getvalue()

    return write


def markdown(columns, rows):
    def line(cells):
        return "| " + " | ".join(shown(cell).replace("|", "\\|").replace("\n", "<br>") for cell in cells) + " |\n"

    return line(columns) + "|" + ":---|" * len(columns) + "\n" + "".join(map(line, rows))


def xml(columns, rows):
    def field(name, cell):
        content = ' xsi:nil="true" />' if cell is None else f">{html.escape(str(cell))}</field>"
        return f'\t<field name="{name}"{content}\n'

    body = "".join("  <row>\n" + "".join(map(field, columns, row)) + "  </row>\n\n" for row in rows)
    return f'<?xml version="1.0"?>\n\n<resultset statement="select 1\n">\n{body}</resultset>\n'


def html_table(columns, rows):
    def line(tag, cells):
        return "<TR>" + "".join(f"<{tag}>{html.escape(shown(cell))}</{tag}>" for cell in cells) + "</TR>"

    return "<TABLE BORDER=1>" + line("TH", columns) + "".join(line("TD", row) for row in rows) + "</TABLE>"


def literal(cell, quote, null):
    if cell is None:
        return null
    return str(cell) if isinstance(cell, int) else quote + escaped(cell, quote).replace("\\t", "\t") + quote


def dumpling_csv(columns, rows):
    return "".join(",".join(literal(cell, '"', "\\N") for cell in row) + "\n" for row in [columns, *rows])


def dumpling_sql(columns, rows):
    opening = "INSERT INTO `result` (" + ",".join(f"`{name}`" for name in columns) + ") VALUES\n"
    values = ["(" + ",".join(literal(cell, "'", "NULL") for cell in row) + ")" for row in rows]
    statements = (opening + ",\n".join(values[start : start + 20]) + ";\n" for start in range(0, len(values), 20))
    return "/*!40101 SET NAMES binary*/;\n" + "".join(statements)


FORMS = {
    "box": box,
    "batch": batch,
    "vertical": vertical,
    "csv": separated(","),
    "semicolons": separated(";"),
    "quoted tabs": separated("\t", csv.QUOTE_NONNUMERIC),
    "markdown": markdown,
    "xml": xml,
    "html": html_table,
    "dumpling csv": dumpling_csv,
    "dumpling sql": dumpling_sql,
}

ENCODINGS = {
    "utf-8": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "gbk": lambda text: text.encode("gbk"),
}


def read_batch(text):
    """The columns and rows of what `mysql -B` printed, with whole numbers as int."""

    def value(cell):
        parts = (part.replace("\\n", "\n").replace("\\t", "\t") for part in cell.split("\\\\"))
        return None if cell == "NULL" else int(cell) if cell.isdigit() else "\\".join(parts)

    header, *lines = text.rstrip("\n").split("\n")
    return header.split("\t"), [[value(cell) for cell in line.split("\t")] for line in lines]
