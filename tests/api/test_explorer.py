import json
import re

import pytest

from tests.support.server import ok


@pytest.mark.slow
def test_every_example_works_against_the_demo_in_the_order_shown(new_demo):
    with new_demo() as server:
        paths = ok(server.http.get("/openapi.json"))["paths"]
        operations = [(method, path, each) for path, methods in paths.items() for method, each in methods.items()]
        assert len(operations) >= 40
        tags = list(dict.fromkeys(operation["tags"][0] for _, _, operation in operations))
        for method, path, operation in sorted(operations, key=lambda each: tags.index(each[2]["tags"][0])):
            examples = {"path": {}, "query": {}}
            for parameter in operation.get("parameters", []):
                if "example" in parameter:
                    examples[parameter["in"]][parameter["name"]] = parameter["example"]
            content = None
            if "requestBody" in operation:
                media_type, body = next(iter(operation["requestBody"]["content"].items()))
                content = json.dumps(body["example"]) if media_type == "application/json" else body["example"]
            response = server.http.request(
                method, path.format(**examples["path"]), params=examples["query"], content=content
            )
            assert response.is_success, (method, path, response.text)
            assert operation["description"]


def test_the_explorer_loads_nothing_from_elsewhere(sqlite_server):
    page = sqlite_server.http.get("/docs").text
    sources = re.findall(r'(?:src|href)="([^"]+)"', page)
    assert len(sources) >= 2 and "://" not in page
    assert all(sqlite_server.http.get(source).is_success for source in sources)
