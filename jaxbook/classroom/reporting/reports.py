"""Write every report from the stored results."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from ..running.conditions import Conditions
from ..running.store import Store
from ..setting.assignment import Assignment
from .doubts import Doubter
from .grades import grade_of, grades_csv, in_force, rival_files
from .overrides import Override
from .pages import Pages
from .roster import Roster


def report(
    assignment: Assignment,
    store: Store,
    present: set[str],
    overrides: Mapping[str, Mapping[str, Override]],
    doubter: Doubter,
    conditions: Conditions,
    roster: Roster | None,
) -> Iterator[str]:
    """Write them, and give what the instructor should know. `present` has this run's students, by key."""
    out = store.folder.parent
    pages, grades, absent = Pages(assignment, out), [], []
    for each in store.records():
        doubts = doubter.examine(each, overrides.get(each.student, {}))
        by_hand = in_force(each, assignment.points, overrides.get(each.student, {}), doubts)
        grades.append(grade_of(each, assignment.points, by_hand, doubts, each.key in present))
        pages.write_student(each, grades[-1], by_hand)
        if rivals := rival_files(each, assignment.points):
            yield f"Is {each.student} one student? The best answer counts, of those in {rivals}."
            yield "  If it is a folder or a zip of several students, pass it as SUBMISSIONS by itself."
        absent += [f"{each.student}: {store.path_of(each.key)}"] * (each.key not in present)
    grades.sort(key=lambda each: (each.student.casefold(), each.student))
    pages.write_class(grades, conditions)
    if held := [each for each in grades if each.held]:
        yield f"In doubt, and kept out of the roster ({len(held)}):"
        yield from (f"  {each.student}: {each.held}" for each in held)
    for name, students in pages.narrow.items():
        yield f"Answers to {name} that missed its tolerance narrowly: {len(students)}. See class.html."
    for name in store.replace_pages(pages.files):
        (out / "feedback" / Path(name).name).unlink(missing_ok=True)
    tables = {out / "grades.csv": grades_csv(grades, assignment.points)}
    if absent:
        yield "Kept from an earlier run, and not graded in this one. To drop one, delete its file:"
        yield from (f"  {line}" for line in absent)
    for path in store.damaged():
        yield f"{path} is damaged, and its student has no row. Grade their submission again, or delete it."
    if roster:
        tables[out / "roster.csv"], remarks = roster.fill(grades)
        yield from remarks
    elif (out / "roster.csv").exists():
        yield f"{out / 'roster.csv'} is from an earlier run. Pass --roster to bring it up to date."
    for path, content in tables.items():
        if kept := store.publish(path, content):
            yield f"Your edits to {path} are kept in {kept.name}. To change a mark, use overrides.csv."
    doubter.save()
    noted = sum(bool(each.note) for each in grades)
    yield f"Wrote {', '.join(path.name for path in tables)}, class.html and feedback/ in {out}."
    if noted:
        yield f"Rows with a note to read: {noted} of {len(grades)}."
