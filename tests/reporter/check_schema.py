"""Usage: check_schema.py SCHEMA PROFILE...

Each profile must be valid. Together they must have every field of the schema, and no other."""
import json
import sys
from pathlib import Path

from jsonschema import Draft202012Validator


def objects(value):
    if isinstance(value, dict):
        yield value
    if isinstance(value, (dict, list)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from objects(inner)


schema, *profiles = [json.loads(Path(path).read_text()) for path in sys.argv[1:]]
Draft202012Validator.check_schema(schema)
for profile in profiles:
    Draft202012Validator(schema).validate(profile)
declared = {name for each in objects(schema) for name in each.get("properties", ())}
printed = {name for each in objects(profiles) for name in each}
assert declared == printed, declared ^ printed
