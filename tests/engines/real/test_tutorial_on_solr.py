"""The tutorial, followed from its first key to the alarm's message."""

import csv
import shutil

import pytest

from tests.docs.following import ENGINE_FILE, follow_to_the_message


@pytest.mark.big_engines
def test_every_step_on_solr_with_public_judgements_for_staff(folder, solr, tmp_path):
    shutil.copy(folder / "documents.csv", tmp_path / "catalogue.csv")
    topics = dict(line.split("\t")[::-1] for line in (folder / "queries.tsv").read_text().splitlines())
    (tmp_path / "searches.log").write_text("\n".join(topics))
    qrels = map(str.split, (folder / "qrels.txt").read_text().splitlines())
    grades = {(topic, id): min(int(grade), 3) for topic, _, id, grade in qrels}

    def confirm(run):
        run("searchroc to-judge library popular-held-out live tuned --output sheet.csv")
        with (tmp_path / "sheet.csv").open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        graded = [row | {"grade": grades.get((topics[row["query"]], row["document_id"]), 0)} for row in rows]
        with (tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in graded)])
        run("searchroc import library sheet.csv")
        (tmp_path / "live.toml").write_text((tmp_path / "tuned.toml").read_text().replace('"tuned"', '"live"'))

    ours = ENGINE_FILE.replace("title^", "title_txt_en^").replace("topic^", "keywords_txt_en^")
    (tmp_path / "live.toml").write_text(ours.replace("http://127.0.0.1:8983/solr/biblio/select", solr))
    follow_to_the_message(tmp_path, confirm=confirm)
