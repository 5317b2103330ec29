"""Compares the service's OpenAPI document with the committed one. Run as a module, it rewrites that one."""

import json
import tempfile
from pathlib import Path

from tests.support.server import Server

COMMITTED = Path(__file__).parents[2] / "docs" / "openapi.json"


def _options(schema, document):
    """A schema's alternatives, with references followed."""
    while "$ref" in schema:
        schema = document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
    branches = schema.get("anyOf") or schema.get("oneOf")
    return [option for branch in branches for option in _options(branch, document)] if branches else [schema]


def _schema_facts(place, schema, document):
    for option in _options(schema, document):
        yield "type", place, option.get("type")
        yield from (("value", place, value) for value in option.get("enum", []))
        yield from (("required", place, name) for name in option.get("required", []))
        parts = {f"{place}.{name}": each for name, each in option.get("properties", {}).items()}
        parts |= {f"{place}[{index}]": each for index, each in enumerate(option.get("prefixItems", []))}
        for key, suffix in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(option.get(key), dict):
                parts[place + suffix] = option[key]
        for inner, each in parts.items():
            yield from _schema_facts(inner, each, document)


def facts(document):
    """What callers may rely on, as (kind, place, detail): one set for requests and one for answers."""
    sent, answered = set(), set()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            route = f"{method.upper()} {path}"
            sent.add(("type", route, "route"))
            for parameter in operation.get("parameters", []):
                sent.update(_schema_facts(f"{route} ?{parameter['name']}", parameter["schema"], document))
                if parameter.get("required"):
                    sent.add(("required", route, parameter["name"]))
            for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
                sent.update(_schema_facts(f"{route} {media_type}", body.get("schema", {}), document))
            for status, response in operation["responses"].items():
                answered.add(("type", f"{route} {status}", "response"))
                for media_type, body in response.get("content", {}).items():
                    answered.update(_schema_facts(f"{route} {status} {media_type}", body.get("schema", {}), document))
    return sent, answered


def breaks(old, new):
    (old_sent, old_answered), (new_sent, new_answered) = facts(old), facts(new)
    known = {place for _, place, _ in old_sent | old_answered}
    lost = {fact for fact in old_sent - new_sent if fact[0] != "required"} | (old_answered - new_answered)
    demanded = {fact for fact in new_sent - old_sent if fact[0] == "required" and fact[1] in known}
    retyped = {fact for fact in new_answered - old_answered if fact[0] == "type" and fact[1] in known}
    return sorted(
        f"{place}: {verb} {kind} {detail}"
        for verb, found in (("lost", lost), ("gained", demanded | retyped))
        for kind, place, detail in found
    )


def main():
    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/searchroc.db") as server:
        current = server.http.get("/openapi.json").json()
    if found := breaks(json.loads(COMMITTED.read_text(encoding="utf-8")), current):
        print("Give the upgrade step for each of these in CHANGELOG.md:", *found, sep="\n")
    COMMITTED.write_text(json.dumps(current, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
