"""Readers' searches, counted by day and wording. Every change needs the collection's lock.

Logs overlap, so a row also holds a *mark* for each of its searches: a keyed hash, then a digit that says what came of
the search. A row marks all that its import saw, but counts only what no earlier import had counted. So the counts add
up as they are, and a search stays when only one of the imports that saw it is undone.

An import writes its rows in short transactions, as a draft that nobody sees, and then publishes them all at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime
from hashlib import blake2b
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Select, Subquery, bindparam, case, delete, func, select, update

from searchroc.descriptors.wordings import wording_of
from searchroc.errors import SearchrocError
from searchroc.storage import collections
from searchroc.storage.bulk import CHUNK, chunks, insert_rows, joined
from searchroc.storage.database import Database
from searchroc.storage.rows import CollectionRow, now_micros
from searchroc.storage.tables import imports, search_counts

c = search_counts.c

_POSTED_ROWS = 64  # for a day and wording, with an `import_id` of 0 or less, so that each post rewrites a short one
_RETRY_DAYS = 7
_DEAD_AFTER_MICROS = 600_000_000  # each step renews a draft's `imported_at`

Marks = dict[int, int]
"""For each search's hash, its outcome: a sum of the four flags below."""
HASH_BITS = 60
_EMPTY_KNOWN, _EMPTY, _CLICKED_KNOWN, _CLICKED = _FLAGS = 1, 2, 4, 8


class Counts(NamedTuple):
    searches: int = 0
    empty_known: int = 0
    """Those for which the log says whether they found anything."""
    empty: int = 0
    clicked_known: int = 0
    clicked: int = 0

    @property
    def share_empty(self) -> float | None:
        return self.empty / self.empty_known if self.empty_known else None

    @property
    def share_clicked(self) -> float | None:
        return self.clicked / self.clicked_known if self.clicked_known else None


def total(parts: Iterable[Counts]) -> Counts:
    return Counts(*map(sum, zip(*parts, strict=True)))


class Group(NamedTuple):
    """The searches of one day and wording."""

    day: int
    wording: int
    query: str
    marks: Marks


def wording_key(query: str) -> int:
    return int.from_bytes(blake2b(wording_of(query).encode(), digest_size=8).digest(), signed=True)


def outcome_of(empty: bool | None, clicked: bool | None) -> int:
    found = 0 if empty is None else _EMPTY_KNOWN + _EMPTY * empty
    return found + (0 if clicked is None else _CLICKED_KNOWN + _CLICKED * clicked)


def _packed(marks: Marks) -> str:
    """In order of hash, so that nothing tells which search came first."""
    return "".join([f"{key:015x}{outcome:x}" for key, outcome in sorted(marks.items())])


def _unpacked(packed: str) -> Marks:
    return dict(divmod(int(packed[start : start + 16], 16), 16) for start in range(0, len(packed), 16))


def _absorb(counted: Marks, marks: Marks) -> list[int]:
    """Adds the marks to those `counted`. Gives what that adds to each of the counts, such as a click learnt later."""
    added = [0] * len(Counts._fields)
    for key, outcome in marks.items():
        added[0] += key not in counted
        old = counted.get(key, 0)
        counted[key] = old | outcome
        if new := outcome & ~old:
            for place, flag in enumerate(_FLAGS, 1):
                added[place] += bool(new & flag)
    return added


def _imports_of(collection_id: int, kind: str) -> Select[int]:
    of_kind = (imports.c.collection_id == collection_id) & (imports.c.kind == kind)
    return select(imports.c.id).where(of_kind, imports.c.undone_at.is_(None)).order_by(imports.c.id)


def published_imports(connection: Connection, collection_id: int) -> list[int]:
    return list(connection.scalars(_imports_of(collection_id, "searches")))


def _published(collection_id: int) -> ColumnElement[bool]:
    return (c.collection_id == collection_id) & c.import_id.not_in(_imports_of(collection_id, "searches_draft"))


def _imported_marks(
    connection: Connection, collection_id: int, groups: Iterable[tuple[int, int]]
) -> dict[tuple[int, int], dict[int, str]]:
    """For each day and wording, the packed marks of each import."""
    wordings_of, found = defaultdict(list), defaultdict[tuple[int, int], dict[int, str]](dict)
    for day, wording in groups:
        wordings_of[day].append(wording)
    statement = select(joined(c.wording), joined(c.import_id), joined(c.marks)).where(
        _published(collection_id),
        c.import_id > 0,
        c.day == bindparam("day"),
        c.wording.in_(bindparam("wordings", expanding=True)),
    )
    for day, wordings in wordings_of.items():
        columns = connection.execute(statement, {"day": day, "wordings": wordings}).one()
        for key, import_id, packed in zip(*(column.split(",") for column in columns if column), strict=True):
            found[day, int(key)][int(import_id)] = packed
    return found


def draft_rows(
    connection: Connection, collection_id: int, import_id: int, groups: Sequence[Group]
) -> tuple[list[tuple[Any, ...]], int, int]:
    """With how many searches they add, and of how many stored ones they say more, such as that they led to a click.

    They are right for as long as no import is published or undone.
    """
    stored = _imported_marks(connection, collection_id, ((group.day, group.wording) for group in groups))
    rows, created, completed = [], 0, 0
    for day, wording, query, marks in groups:
        packed, earlier = _packed(marks), stored.get((day, wording), {}).values()
        added: Sequence[int] = Counts()
        if packed not in earlier:  # where logs overlap, most rows repeat an earlier one whole
            counted: Marks = {}
            for each in set(earlier):
                _absorb(counted, _unpacked(each))
            completed += sum([bool(marks.get(key, 0) & ~outcome) for key, outcome in counted.items()])
            added = _absorb(counted, marks)
            created += added[0]
        rows.append((collection_id, day, wording, import_id, *added, query, packed))
    return rows, created, completed


def renew_draft(connection: Connection, import_id: int) -> bool:
    """Says whether it is still there."""
    return bool(
        connection.execute(update(imports).where(imports.c.id == import_id).values(imported_at=now_micros())).rowcount
    )


def drop_draft(connection: Connection, collection_id: int, import_id: int) -> None:
    """Unless it was published."""
    if connection.execute(
        delete(imports).where(imports.c.id == import_id, imports.c.kind == "searches_draft")
    ).rowcount:
        connection.execute(delete(search_counts).where(c.collection_id == collection_id, c.import_id == import_id))


def drop_dead_drafts(database: Database, collection: CollectionRow) -> None:
    dead = _imports_of(collection.id, "searches_draft").where(imports.c.imported_at < now_micros() - _DEAD_AFTER_MICROS)
    with database.reading() as connection:
        found = connection.scalars(dead).all()
    for import_id in found:
        with database.writing() as connection:
            collections.find(connection, collection.name, lock=True)
            drop_draft(connection, collection.id, import_id)


def undo(connection: Connection, collection_id: int, import_id: int) -> int:
    """Removes the import's rows, and lets later imports count what they saw too. Says how many searches went."""
    own = (c.collection_id == collection_id) & (c.import_id == import_id)
    sums = select(c.import_id, func.sum(c.searches)).where(_published(collection_id), c.import_id >= import_id)
    before = dict(connection.execute(sums.group_by(c.import_id)).all())
    for day in connection.scalars(select(c.day).where(own).distinct()).all():
        later = select(c.wording).where(c.collection_id == collection_id, c.day == day, c.import_id > import_id)
        for wordings in chunks(connection.scalars(select(c.wording).where(own, c.day == day).intersect(later)).all()):
            _count_without(connection, collection_id, import_id, [(day, wording) for wording in wordings])
    connection.execute(delete(search_counts).where(own))
    after = dict(connection.execute(sums.group_by(c.import_id)).all())
    for heir, count in after.items():
        gained, entry = count - before[heir], update(imports).where(imports.c.id == heir)
        completed = case((imports.c.replaced > gained, imports.c.replaced - gained), else_=0)
        connection.execute(entry.values(created=imports.c.created + gained, replaced=completed))
    return sum(before.values()) - sum(after.values())


def _count_without(connection: Connection, collection_id: int, undone: int, groups: list[tuple[int, int]]) -> None:
    recounted = []
    for (day, wording), by_import in _imported_marks(connection, collection_id, groups).items():
        counted: Marks = {}
        for import_id in sorted(by_import.keys() - {undone}):
            added = dict(zip(Counts._fields, _absorb(counted, _unpacked(by_import[import_id])), strict=True))
            if import_id > undone:
                recounted.append({"at_day": day, "at_wording": wording, "at_import": import_id, **added})
    row = (c.day == bindparam("at_day"), c.wording == bindparam("at_wording"), c.import_id == bindparam("at_import"))
    if recounted:
        connection.execute(update(search_counts).where(c.collection_id == collection_id, *row), recounted)


def drop_repeats(connection: Connection, collection_id: int, import_id: int) -> None:
    """For an import too old to undo. Earlier ones are too, so rows that only repeat theirs will never count."""
    counts_nothing = (c.searches + c.empty_known + c.empty + c.clicked_known + c.clicked) == 0
    connection.execute(
        delete(search_counts).where(c.collection_id == collection_id, c.import_id == import_id, counts_nothing)
    )


def store_posted(database: Database, name: str, searches: Sequence[Group]) -> list[bool | SearchrocError]:
    """Says of each whether it is new. A retry may come on a later day than the search."""
    created: list[bool | SearchrocError] = []
    with database.writing() as connection:
        collection_id = collections.find(connection, name, lock=True).id
        for day, wording, query, marks in searches:
            [key] = marks
            part = -(key % _POSTED_ROWS)
            posted = (c.collection_id == collection_id) & (c.wording == wording) & (c.import_id == part)
            recent = c.day.in_(range(day - _RETRY_DAYS, day + 2))
            rows = connection.execute(select(c.day, c.query, c.marks).where(posted, recent)).all()
            holding = [row for row in rows if f"{key:015x}" in row.marks] or [row for row in rows if row.day == day]
            day, query, packed = holding[0] if holding else (day, query, "")
            counted = _unpacked(packed)
            created.append(bool(_absorb(counted, marks)[0]))
            connection.execute(delete(search_counts).where(posted, c.day == day))
            row = (collection_id, day, wording, part, *_absorb({}, counted), query, _packed(counted))
            insert_rows(connection, search_counts, [row])
    return created


class Days(NamedTuple):
    """From `first` to `last`, as `date.toordinal` counts."""

    first: int = 1
    last: int = date.max.toordinal()

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    def before(self) -> "Days":
        return Days(self.first - self.length, self.first - 1)

    def as_period(self) -> dict[str, date]:
        return {"from": date.fromordinal(self.first), "to": date.fromordinal(self.last)}


def expired_days(collection: CollectionRow) -> Days:
    """A day expires with its first moment, so that no search is kept longer than `retention_days`."""
    return Days(last=datetime.now(UTC).toordinal() - collection.retention_days if collection.retention_days else 0)


def apply_retention(database: Database, collection: CollectionRow) -> None:
    """A day to a transaction, so that reports get their turn, and a retention that is raised meanwhile holds."""
    own = c.collection_id == collection.id
    with database.reading() as connection:
        days = connection.scalars(select(c.day).where(own, c.day <= expired_days(collection).last).distinct()).all()
    for day in days:
        with database.writing() as connection:
            if day <= expired_days(collections.find(connection, collection.name, lock=True)).last:
                connection.execute(delete(search_counts).where(own, c.day == day))
    if days:
        database.drop_old_pages()


def erase(connection: Connection, collection_id: int, query: str, days: Days, *, dry_run: bool) -> int:
    """From drafts too. Says how many searches had the wording."""
    which = c.collection_id == collection_id, c.wording == wording_key(query), c.day.between(*days)
    erased = connection.scalar(select(func.sum(c.searches)).where(*which)) or 0
    if not dry_run:
        connection.execute(delete(search_counts).where(*which))
    return erased


def _sums(days: Days, suffix: str = "") -> list[ColumnElement[int]]:
    return [func.sum(case((c.day.between(*days), c[name]), else_=0)).label(name + suffix) for name in Counts._fields]


def total_of(connection: Connection, collection_id: int, days: Days) -> Counts:
    return total(by_day(connection, collection_id, days).values())


def stored_days(connection: Connection, collection_id: int) -> Days | None:
    days = select(c.day).where(_published(collection_id)).limit(1)
    first, last = (connection.scalar(days.order_by(order)) for order in (c.day, c.day.desc()))
    return Days(first, last) if first and last else None


def by_day(connection: Connection, collection_id: int, days: Days) -> dict[int, Counts]:
    """Only the days that have searches."""
    statement = select(c.day, *_sums(days)).where(_published(collection_id), c.day.between(*days)).group_by(c.day)
    return {day: Counts(*counts) for day, *counts in connection.execute(statement)}


def by_wording(collection_id: int, days: Days, before: Days | None = None) -> Subquery:
    """Each wording's counts, with one of its spellings, in lower case if it was ever typed so."""
    statement = select(
        c.wording,
        func.max(c.query).label("query"),
        *_sums(days),
        *(_sums(before, "_before") if before else ()),
        func.max(case(((c.day >= days.first) & (c.empty > 0), c.day))).label("last_empty"),
        func.max(case(((c.day >= days.first) & (c.empty < c.empty_known), c.day))).label("last_found"),
    )
    within = c.day.between((before or days).first, days.last)
    return statement.where(_published(collection_id), within).group_by(c.wording).subquery()


def by_spelling(connection: Connection, collection_id: int, days: Days) -> Iterator[tuple[str, int]]:
    statement = select(c.query, func.sum(c.searches)).where(_published(collection_id), c.day.between(*days))
    yield from connection.execute(statement.group_by(c.query).order_by(c.query).execution_options(yield_per=CHUNK))


def formats_of(connection: Connection, collection_id: int, days: Days) -> set[str | None]:
    """Of the imports that have searches on these days, with None for posted searches."""
    ids = select(c.import_id).where(_published(collection_id), c.day.between(*days)).distinct().subquery()
    return set(
        connection.scalars(select(imports.c.format).select_from(ids.outerjoin(imports, imports.c.id == ids.c[0])))
    )
