"""Real search engines on 127.0.0.1, each holding the records that it is given.

A record is a dict with `id`, `title` and a list of `keywords`.
"""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from json import dumps
from pathlib import Path

import httpx
import pymarc

from tests.support.programs import free_port, need_program

_START_SECONDS = 600

_ZEBRA_FILES = {
    "zebra.cfg": "profilePath: .:/usr/share/idzebra-2.0/tab\nattset: bib1.att\nrecordType: dom.dom.xml\n"
    "encoding: utf-8\nrank: rank-1\n",
    "dom.xml": """<dom>
        <extract><xslt stylesheet="index.xsl"/></extract>
        <retrieve name="marcxml"/>
        <input><xmlreader level="1"/></input>
    </dom>""",
    "index.xsl": """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform"
        xmlns:m="http://www.loc.gov/MARC21/slim" xmlns:z="http://indexdata.com/zebra-2.0">
      <xsl:template match="/m:record">
        <z:record z:id="{m:controlfield[@tag='001']}">
          <xsl:for-each select="m:datafield/m:subfield">
            <z:index name="any:w"><xsl:value-of select="."/></z:index>
          </xsl:for-each>
        </z:record>
      </xsl:template>
    </xsl:stylesheet>""",
    "server.xml": """<yazgfs><server>
        <config>zebra.cfg</config><cql2rpn>/usr/share/yaz/etc/pqf.properties</cql2rpn>
    </server></yazgfs>""",
}


@contextmanager
def _scratch_folder():
    """Not under pytest's, which only its owner may enter."""
    with tempfile.TemporaryDirectory(prefix="searchroc-engine-") as name:
        yield Path(name)


@contextmanager
def _serving(command, folder, url, **process_options):
    """A client for `url`, once that answers."""
    log = folder / "output.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command, cwd=folder, stdout=output, stderr=output, start_new_session=True, **process_options
        )
    try:
        with httpx.Client(base_url=url, timeout=300, trust_env=False) as http:
            deadline = time.monotonic() + _START_SECONDS
            while not _answers(http):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield http
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _answers(http):
    try:
        return http.get("/").status_code < 500
    except httpx.TransportError:
        return False


def _checked(response):
    assert response.is_success, response.text
    return response.json()


def _java_beside(program):
    """A conda environment brings its own Java, which is newer than Debian's."""
    java_home = Path(program).parent.parent / "lib" / "jvm"
    return os.environ | ({"JAVA_HOME": str(java_home)} if java_home.is_dir() else {})


def _marc(record):
    def field(tag, text):
        return pymarc.Field(tag, pymarc.Indicators("0", "0"), [pymarc.Subfield("a", text)])

    subjects = [field("650", keyword) for keyword in record["keywords"]]
    return pymarc.Record(fields=[pymarc.Field("001", data=record["id"]), field("245", record["title"]), *subjects])


@contextmanager
def zebra(records):
    """Yields the address of an SRU database."""
    indexer, server, port = need_program("zebraidx"), need_program("zebrasrv"), free_port()
    with _scratch_folder() as folder:
        for name, content in _ZEBRA_FILES.items():
            (folder / name).write_text(content)
        marcxml = b"".join(pymarc.record_to_xml(_marc(record), namespace=True) for record in records)
        (folder / "records.xml").write_bytes(b"<collection>" + marcxml + b"</collection>")
        subprocess.run([indexer, "-d", "biblios", "update", "records.xml"], cwd=folder, check=True, capture_output=True)
        with _serving([server, "-f", "server.xml", f"tcp:127.0.0.1:{port}"], folder, f"http://127.0.0.1:{port}"):
            yield f"http://127.0.0.1:{port}/biblios"


@contextmanager
def meilisearch(records, key):
    """Yields the address of an index's search, which needs `key`."""
    address = f"127.0.0.1:{free_port()}"
    command = [need_program("meilisearch"), "--no-analytics", "--http-addr", address, "--master-key", key]
    with _scratch_folder() as folder, _serving(command, folder, f"http://{address}") as http:
        http.headers["Authorization"] = f"Bearer {key}"
        task = _checked(http.post("/indexes/books/documents", json=records))["taskUid"]
        while (status := _checked(http.get(f"/tasks/{task}"))["status"]) in ("enqueued", "processing"):
            time.sleep(0.05)
        assert status == "succeeded"
        yield f"http://{address}/indexes/books/search"


@contextmanager
def solr(records, port=None):
    """Yields the address of a core's search.

    Fields that end in `_t` are unstemmed, in `_txt_en` stemmed, and in `_folded` without accents.
    """
    program, port = need_program("solr"), port or free_port()
    with _scratch_folder() as folder:
        shipped = Path(program).resolve().parent.parent / "server" / "solr"
        shutil.copytree(shipped / "configsets" / "_default", folder / "biblio")
        (folder / "biblio" / "core.properties").touch()
        command = [program, "start", "-f", "--force", "--user-managed", "--solr-home", folder, "-p", str(port)]
        settings = {
            "SOLR_HOST_BIND": "127.0.0.1",
            "SOLR_LOGS_DIR": str(folder / "logs"),
            "SOLR_PID_DIR": str(folder),
            "STOP_PORT": str(free_port()),
        }
        url = f"http://127.0.0.1:{port}/solr/biblio"
        with _serving(command, folder, f"{url}/admin/ping", env=_java_beside(program) | settings) as http:
            filters = [{"name": "lowercase"}, {"name": "asciiFolding"}]
            analyzer = {"tokenizer": {"name": "standard"}, "filters": filters}
            folding = {
                "add-field-type": {"name": "folded", "class": "solr.TextField", "analyzer": analyzer},
                "add-dynamic-field": {"name": "*_folded", "type": "folded"},
            }
            _checked(http.post(f"{url}/schema", json=folding))
            fill_solr(f"{url}/select", records)
            yield f"{url}/select"


def fill_solr(search_url, records):
    """Replaces all that the core holds."""
    kinds = ("t", "txt_en", "folded")
    documents = [
        {"id": record["id"]}
        | {f"title_{kind}": record["title"] for kind in kinds}
        | {f"keywords_{kind}": "; ".join(record["keywords"]) for kind in kinds}
        for record in records
    ]
    with httpx.Client(base_url=search_url.removesuffix("/select"), timeout=300, trust_env=False) as http:
        _checked(http.post("/update", json={"delete": {"query": "*:*"}}))
        _checked(http.post("/update", params={"commit": "true"}, json=documents))


@contextmanager
def opensearch(records):
    """Yields the address of an index's search. A field is unstemmed, and with `.english` stemmed."""
    program, port = need_program("opensearch"), free_port()
    with _scratch_folder() as folder:
        home = Path(program).resolve().parent.parent
        (home / "plugins").mkdir(exist_ok=True)  # the package lacks it, and the server will not start without
        config = shutil.copytree(home / "config", folder / "config")
        # The shipped options write logs into the installation.
        options = (config / "jvm.options").read_text().replace("logs/", f"{folder}/")
        (config / "jvm.options").write_text(options)
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "path.data": folder / "data",
            "path.logs": folder / "logs",
            "cluster.routing.allocation.disk.threshold_enabled": "false",
        }
        user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if user:
            for path in (folder, *folder.rglob("*")):
                shutil.chown(path, user)
        command = [program, *(f"-E{name}={value}" for name, value in settings.items())]
        variables = _java_beside(program) | {"OPENSEARCH_PATH_CONF": str(config), "OPENSEARCH_TMPDIR": str(folder)}
        url = f"http://127.0.0.1:{port}"
        with _serving(command, folder, url, env=variables, user=user) as http:
            text = {"type": "text", "fields": {"english": {"type": "text", "analyzer": "english"}}}
            _checked(http.put("/books", json={"mappings": {"properties": {"title": text, "keywords": text}}}))
            lines = "".join(f"{dumps({'index': {'_id': record['id']}})}\n{dumps(record)}\n" for record in records)
            headers = {"Content-Type": "application/x-ndjson"}
            assert not _checked(http.post("/books/_bulk?refresh=true", content=lines, headers=headers))["errors"]
            yield f"{url}/books/_search"
