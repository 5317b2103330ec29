"""Queries whose cause is known from how they were made. It shares no code with the service."""

import random
import re
import unicodedata
from string import ascii_lowercase

# Model-chosen, as foreign to aeronautics, to medicine and to the simulated catalogues.
ABSENT = """
    sourdough origami beekeeping skateboard pokemon calligraphy ukulele genealogy knitting tarot minecraft karate
    cocktails vikings mortgage quilting astrology dinosaurs chess pottery gardening opera baseball wedding sudoku
""".split()  # noqa: SIM905


def unaccented(text):
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def with_typo(word, chance):
    at, letter = chance.randrange(len(word) - 1), chance.choice(ascii_lowercase)
    head, tail = word[:at], word[at:]
    typo = head + chance.choice([tail[1:], letter + tail, letter + tail[1:], tail[1] + tail[0] + tail[2:]])
    return typo if typo != word else with_typo(word, chance)


def planted(records, count, seed=0):
    """Each query with its cause. A third are words of one field, a third have a typo, and a third an absent word."""
    chance, causes = random.Random(seed), {}
    while len(causes) < count:
        record = chance.choice(records)
        text = record[chance.choice([name for name in ("title", "keywords", "author", "summary") if record.get(name)])]
        words = re.findall(r"[^\W\d]{5,}", (text if isinstance(text, str) else " ".join(text)).lower())
        words = chance.sample(words, min(len(words), chance.randint(1, 3)))
        if not words:
            continue
        cause = ("missed", "misspelt", "not_in_catalogue")[len(causes) % 3]
        if cause == "misspelt":
            words[0] = with_typo(words[0], chance)
        elif cause == "not_in_catalogue":
            words[0] = chance.choice(ABSENT)
        chance.shuffle(words)
        query = " ".join(words)
        causes.setdefault(unaccented(query) if chance.random() < 0.5 else query, cause)
    return causes
