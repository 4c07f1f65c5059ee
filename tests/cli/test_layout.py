"""Includes run one way."""

import re

from harness import ROOT, TestCase

BASE = {"formats/base"}
TEXT = BASE | {"formats/io", "formats/text"}
FORMATS = TEXT | {f"formats/{name}" for name in ("schema", "backup", "sst", "log", "history", "config")}
MODEL = FORMATS | {"analyzer/model"}
MAY_INCLUDE = {
    "formats/base": set(),
    "formats/io": BASE,
    "formats/text": TEXT,
    "formats/schema": TEXT,
    "formats/backup": TEXT,
    "formats/sst": TEXT | {"formats/backup"},
    "formats/log": TEXT,
    "formats/history": TEXT,
    "formats/config": TEXT,
    "analyzer/model": FORMATS,
    "analyzer/load": MODEL,
    "analyzer/sim": MODEL - {"formats/io"},
    "analyzer/rules": MODEL - {"formats/io"},
    "analyzer/report": MODEL - {"formats/io"},
    "fixtures/writer": FORMATS,
    "fixtures/generator": MODEL | {"analyzer/sim", "fixtures/writer"},
}


class Layout(TestCase):
    def test_each_layer_includes_only_those_below_it(self):
        layers = {
            f"{path.parent.name}/{path.name}" for top in ("formats", "analyzer") for path in (ROOT / top).iterdir()
        }
        self.assertEqual(layers - set(MAY_INCLUDE), {"analyzer/cli"})
        wrong = [
            f"{source.relative_to(ROOT)} includes {included}"
            for layer, allowed in MAY_INCLUDE.items()
            for source in (ROOT / layer).rglob("*.[ch]")
            for included in re.findall(
                r'^#include "((?:formats|analyzer|fixtures|tests)/\w+)', source.read_text(), re.M
            )
            if included not in allowed | {layer}
        ]
        self.assertEqual(wrong, [])
