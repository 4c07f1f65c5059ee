"""Checks a Job manifest against the Kubernetes client's models, which are generated from the
API's OpenAPI schema. Fails with each unknown field, missing field and wrong type; else prints JSON."""

import json
import re
import sys

import yaml
from kubernetes.client import models

SCALARS = {"str": str, "int": int, "bool": bool, "object": object}


def problems(value, kind, path):
    if kind in SCALARS:
        if not isinstance(value, SCALARS[kind]):
            yield f"{path}: not of type {kind}"
    elif item := re.fullmatch(r"list\[(.*)\]", kind):
        for index, element in enumerate(value):
            yield from problems(element, item[1], f"{path}[{index}]")
    elif item := re.fullmatch(r"dict[(\[]str, (.*)[)\]]", kind):
        for key, element in value.items():
            yield from problems(element, item[1], f"{path}.{key}")
    else:
        yield from object_problems(value, getattr(models, kind), path)


def object_problems(value, model, path):
    attributes = {field: attribute for attribute, field in model.attribute_map.items()}
    for field, element in value.items():
        if field in attributes:
            yield from problems(element, model.openapi_types[attributes[field]], f"{path}.{field}")
        else:
            yield f"{path}.{field}: unknown field"
    try:
        model(**{attributes[field]: value[field] for field in value if field in attributes})
    except ValueError as error:
        yield f"{path}: {error}"


if __name__ == "__main__":
    job = yaml.safe_load(sys.stdin)
    if found := list(problems(job, "V1Job", "job")):
        sys.exit("\n".join(found))
    json.dump(job, sys.stdout)
