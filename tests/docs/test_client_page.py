import re
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/client.md").read_text()


def test_the_example_runs(sqlite_server, capsys):
    [example] = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
    exec(example.replace("http://127.0.0.1:8000", sqlite_server.url), {})
    assert capsys.readouterr().out.startswith("1.0 None\n")
