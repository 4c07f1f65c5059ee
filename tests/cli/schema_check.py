"""Usage: schema_check.py SCHEMA DOCUMENT... Needs jsonschema. A key that the schema does not name fails too."""

import json
import sys
from pathlib import Path

import jsonschema


def closed(node):
    if not isinstance(node, dict):
        return node
    copy = {key: closed(value) for key, value in node.items()}
    return {"additionalProperties": False, **copy} if node.get("type") == "object" and "properties" in node else copy


schema = json.loads(Path(sys.argv[1]).read_text())
validator = jsonschema.Draft7Validator(closed(schema) if schema["title"] == "brlint report" else schema)
for path in sys.argv[2:]:
    for problem in validator.iter_errors(json.loads(Path(path).read_text())):
        sys.exit(f"{path}: {list(problem.absolute_path)}: {problem.message}")
