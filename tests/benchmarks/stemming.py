"""What each language loses as searchroc stems it, and would lose if accents were removed only afterwards.

Give the folder of Snowball's vocabularies; Debian's package snowball-data has it in /usr/share/snowball/data.
A family is the words that Snowball itself gives one stem. Exits with 1 if the other order loses clearly less.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import Stemmer

from searchroc.descriptors.analyzers import LANGUAGES
from searchroc.descriptors.folding import lower_case, without_accents
from searchroc.descriptors.unicode_rules import stemmer_of

MOST_WORDS = 100_000


def outside_majority(groups, labels):
    """The share of words whose label is not the most common one in their group."""
    counts = defaultdict(Counter)
    for group, label in zip(groups, labels, strict=True):
        counts[group][label] += 1
    return 1 - sum(max(each.values()) for each in counts.values()) / len(groups)


def stemmer_with_accents(language):
    stem = Stemmer.Stemmer(language).stemWord
    return lambda word: without_accents(stem(word))


def losses(language, words, stem):
    """Shares of words parted from their family, joined to another, and missed by unaccented typing."""
    families, stems = Stemmer.Stemmer(language).stemWords(words), list(map(stem, words))
    missed = sum(stem(without_accents(word)) != found for word, found in zip(words, stems, strict=True))
    return outside_majority(families, stems), outside_majority(stems, families), missed / len(words)


def main(folder):
    print("| language | searchroc: parted, joined, missed | accents removed last |\n|---|---|---|")
    wrong = []
    for language in LANGUAGES:
        if not (file := folder / language / "voc.txt").exists():
            continue
        words = [lower_case(word, language) for word in file.read_text(encoding="utf-8").split()[:MOST_WORDS]]
        first, last = (losses(language, words, made(language)) for made in (stemmer_of, stemmer_with_accents))
        cells = (", ".join(f"{share:.1%}" for share in each) for each in (first, last))
        print(f"| {language} | {' | '.join(cells)} |")
        if sum(first) - sum(last) > 0.002:
            wrong.append(language)
    return f"The other order loses less in: {', '.join(wrong)}" if wrong else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/snowball/data")))
