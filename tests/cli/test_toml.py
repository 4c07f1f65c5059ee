"""brlint's TOML reader accepts, refuses and reads what Python's tomllib does."""

import datetime
import json
import random
import subprocess

from harness import BUILD, ENVIRONMENT, ROOT, TestCase, skip_for_missing

try:
    import tomllib
except ImportError:
    tomllib = None

SAMPLE = (ROOT / "tests" / "golden" / "all-of-toml.toml").read_text()
PIECES = [*"\"'[]{}.,=#\\_-+:01eTZ \t\n\r\x00\x7fé", '"""', "'''", "\\u", "\r\n", "0x", "inf"]
KINDS = {str: "a string", int: "an integer", bool: "a boolean"}


def tagged(value):
    """As toml_to_json prints it, but with floats by repr, and times parsed."""
    if isinstance(value, dict):
        return {key: tagged(item) for key, item in value.items()}
    if isinstance(value, list):
        return ["an array", list(map(tagged, value))]
    if isinstance(value, datetime.date | datetime.time):
        return ["a date or time", value]
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise tomllib.TOMLDecodeError("TOML allows a reader to stop at 64 bits")
    return ["a float", repr(value)] if isinstance(value, float) else [KINDS[type(value)], value]


def comparable(value):
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    kind, content = value
    convert = {
        "an array": lambda items: list(map(comparable, items)),
        "a float": lambda text: repr(float(text)),
        "a date or time": lambda text: tomllib.loads(f"t = {text}")["t"],
    }
    return [kind, convert.get(kind, lambda same: same)(content)]


class Toml(TestCase):
    def parse(self, *documents):
        paths = [self.write(str(number), document) for number, document in enumerate(documents)]
        output = subprocess.run([BUILD / "toml_to_json", *paths], capture_output=True, check=True, env=ENVIRONMENT)
        return [json.loads(line) for line in output.stdout.splitlines()]

    def assert_agrees(self, documents):
        if not tomllib:
            skip_for_missing("Python's tomllib")
        accepted = 0
        for document, ours in zip(documents, self.parse(*documents), strict=True):
            try:
                expected = tagged(tomllib.loads(document))
            except tomllib.TOMLDecodeError:
                self.assertRegex(str(ours), r"^line \d+: ", document)
            else:
                self.assertIsInstance(ours, dict, document)
                self.assertEqual(comparable(ours), expected, document)
                accepted += 1
        self.assertTrue(len(documents) / 20 < accepted < len(documents) * 19 / 20, accepted)

    def test_a_document_with_every_construct_and_its_mutations(self):
        chance = random.Random(1)
        documents = [SAMPLE, SAMPLE.replace("\n", "\r\n")]
        for _ in range(2500):
            at = chance.randrange(len(SAMPLE))
            documents.append(SAMPLE[:at] + chance.choice(["", *PIECES]) + SAMPLE[at + chance.randrange(3) :])
        self.assert_agrees(documents)

    def test_tables_defined_in_every_order(self):
        chance = random.Random(2)
        shapes = ["[{}]", "[[{}]]", "{} = 1", "{} = {{}}", "{} = []", "{} = {{a.b = 1, a.a = 2}}", "{} = [{{}}]"]

        def line():
            return chance.choice(shapes).format(".".join(chance.choices("ab", k=chance.randint(1, 3))))

        self.assert_agrees(["\n".join(line() for _ in range(chance.randint(2, 6))) for _ in range(2500)])

    def test_an_error_names_its_line_and_cause(self):
        self.assertEqual(
            self.parse('a = """\n\n"""\na = 2', "\n[t]\nx = mysql", "k =\u00a01", "a = " + "[" * 100000, b"\n# \xff"),
            [
                "line 4: the key is defined twice",
                "line 3: the value is no number, date or boolean; a string needs quotes",
                "line 1: a no-break space, as in text copied from a web page; type a plain space",
                "line 1: nested deeper than the limit of 128",
                "line 2: the text is not UTF-8",
            ],
        )
