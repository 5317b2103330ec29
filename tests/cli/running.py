"""The commands, run in this process against a real service."""

import json

from click.testing import CliRunner

from searchroc.cli import main


def run(service, *arguments, stdin=None):
    """`service` is a URL, or has one."""
    arguments = [*map(str, arguments), "--url", getattr(service, "url", service)]
    return CliRunner().invoke(main, arguments, input=stdin, env={"SEARCHROC_KEY": None}, catch_exceptions=False)


def printed(service, *arguments, **options):
    result = run(service, *arguments, **options)
    assert result.exit_code == 0, result.output
    assert result.stderr == ""
    return result.stdout


def answer(service, *arguments):
    return json.loads(printed(service, *arguments, "--json"))


def complaint(service, *arguments, **options):
    result = run(service, *arguments, **options)
    assert result.exit_code != 0
    assert result.stdout == ""
    [line] = result.stderr.splitlines()
    return line


def readers_reports(queries=40):
    """Four reports on each query, which Jaccard's measure separates well but not perfectly."""
    documents = [("{q} soil", True), ("{q} soil rice coral", True), ("{q} rice", False), ("coral", False)]
    return [
        {"query": f"q{n} soil", "document": text.format(q=f"q{n}"), "relevant": relevant != ((n + 3 * at) % 11 == 0)}
        for n in range(queries)
        for at, (text, relevant) in enumerate(documents)
    ]
