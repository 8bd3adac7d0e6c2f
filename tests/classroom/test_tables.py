"""Rosters and overrides, as people save them."""

import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jaxbook.classroom.refusal import Refusal
from jaxbook.classroom.reporting.grades import Grade, grades_csv
from jaxbook.classroom.reporting.overrides import Override, read_overrides
from jaxbook.classroom.reporting.roster import Roster
from jaxbook.classroom.reporting.tables import Table

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (6),Homework 1 (7),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,5.00,(read only)
"Lovelace, Zoë",11,s11,zoe,A,9.50,{},"95.00"

"Byron, Bob",12,s12,bob,A,N/A,{},
"Excused, Eve",13,s13,eve,A,,EX,
"Student, Test",99,,0a1b,A,,,
"""
MOODLE = """\
ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Feedback
Teilnehmer/in11;Zoë Lovelace;zoe@example.org;"Zur Bewertung, abgegeben";{};100,00;Ja;"Gut;
weiter ""so""\"
Teilnehmer/in12;Bob Byron;bob@example.org;Keine Abgabe;{};100,00;Ja;
"""
SAVED = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode("mac-roman"),
    "title above": lambda text: f"Exported today\n\n{text}".encode(),
    "no last line end": lambda text: text.rstrip("\n").encode(),
}


def narrowed(roster):
    """A Canvas gradebook like CANVAS, without its other assignment and its totals."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        row[:5] + row[6:7] for row in csv.reader(io.StringIO(roster))
    )
    return text.getvalue()


def grade(student, total, system=""):
    return Grade(student, system, student.rpartition("_")[2] * bool(system), (), total, "")


@pytest.fixture
def fill(tmp_path, assignment):
    def fill(content, grades, **settings):
        (tmp_path / "roster.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        filled, remarks = Roster(tmp_path / "roster.csv", replace(assignment(), **settings)).fill(grades)
        return filled if isinstance(content, bytes) else filled.decode(), "\n".join(remarks)

    return fill


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("system", "roster", "cell"),
    [("canvas", CANVAS, "2.5"), ("moodle", MOODLE, "50")],
    ids=["canvas", "moodle"],
)
def test_only_the_grade_changes_and_canvas_gets_no_other_column(fill, saved, system, roster, cell):
    filled, remarks = fill(
        SAVED[saved](roster.format("", "")), [grade("z_11", 2.5, system), grade("x_77", 5, system)]
    )
    expected = roster.format(cell, "")
    assert filled == SAVED[saved](narrowed(expected) if system == "canvas" else expected)
    assert "not entered (1):\n  x_77" in remarks
    assert "Bob" in remarks.partition("Students without a submission")[2]


def test_decimal_commas_are_kept(fill):
    assert fill(MOODLE.format("", ""), [grade("z_11", 0.125, "moodle")])[0] == MOODLE.format("2,5", "")
    commas = 'Student,ID,Section,Homework 1 (7)\nPoints Possible,,,"5,00"\nAda,1,A,{}\n'
    assert fill(commas.format(""), [grade("a_1", 2.5, "canvas")])[0] == commas.format('"2,5"')


def test_a_worksheet_in_which_everyone_has_one_grade_already(fill):
    filled, remarks = fill(
        MOODLE.format("100,00", "100,00"), [grade("z_11", 5, "moodle"), grade("b_12", 1, "moodle")]
    )
    assert filled == MOODLE.format("100,00", "20") and "replaced (1)" in remarks


def test_excused_students_stay_excused(fill):
    filled, remarks = fill(CANVAS.format("N/A", ""), [grade("z_11", 5, "canvas"), grade("e_13", 5, "canvas")])
    assert (
        filled == narrowed(CANVAS.format("N/A", ""))
        and "whose grades are hidden, left as they were (2)" in remarks
    )


def test_points_possible_are_found_after_sorting_or_missed_aloud(fill):
    roster = "Student,ID,Section,Homework 1 (7)\nAda,1,A,{}\nPoints Possible,,,100\n"
    assert fill(roster.format(""), [grade("a_1", 4, "canvas")])[0] == roster.format(80)
    assert "not scaled" in fill(roster.format("").replace("100", ""), [grade("a_1", 4, "canvas")])[1]


def test_a_total_that_lacks_a_question_is_not_entered(fill):
    filled, remarks = fill(CANVAS.format("", ""), [replace(grade("z_11", 2, "canvas"), held="Never graded.")])
    assert filled == narrowed(CANVAS.format("", "")) and "mark is in doubt" in remarks


def test_nothing_is_guessed(fill):
    grades = [grade("lovelacezoë_77", 5, "canvas"), grade("Lovelace, Zoë", 5), grade("Zoë_11", 5, "moodle")]
    filled, remarks = fill(CANVAS.format("", ""), [*grades, grade("bob", 5), grade("s12", 1)])
    assert filled == narrowed(CANVAS.format("", ""))
    assert "not entered (3)" in remarks and "bob and s12" in remarks


def test_plain_files_match_by_login(fill):
    assert fill(CANVAS.format("", ""), [grade("ZOE", 5), grade("12", 1)])[0] == narrowed(CANVAS.format(5, 1))
    assert fill(MOODLE.format("", ""), [grade("bob@example.org", 5)])[0] == MOODLE.format("", 100)


def test_canvas_gets_a_new_column_or_the_one_that_is_named(fill):
    roster = "LastName,FirstName,ID,Section,Homework 2 (7)\nPoints Possible,,,,10\nL,Ada,1,A,\nB,Bob,2,A,3\n"
    filled, remarks = fill(roster, [grade("a_1", 4, "canvas")])
    assert [line.split(",")[4:] for line in filled.splitlines()] == [
        ["Homework 1"],
        ["5"],
        ["4"],
        [""],
    ]
    assert "new assignment" in remarks and "'Homework 2 (7)'?" in remarks
    filled, remarks = fill(roster, [grade("a_1", 4, "canvas")], column="homework 2")
    assert filled == roster.replace("1,A,", "1,A,8") and "scaled to 10" in remarks


@pytest.mark.parametrize(
    ("content", "settings", "cause"),
    [
        ("name,email,grade\nAda,a@example.org,\n", {}, "neither a Canvas gradebook"),
        ("login,name,email,hw0,year\ns101,Ada,a@example.org,7,2026\n", {}, "neither a Canvas gradebook"),
        ("Who,Name,hw0,year,room\nStudent 1,Ada,7,2026,A\n", {}, "not a Moodle grading worksheet"),
        ("", {}, "neither a Canvas gradebook"),
        (b"PK\3\4\0\0", {}, "not a CSV file"),
        (CANVAS, {"column": "Quizz"}, r"Did you mean 'Quiz \(6\)'"),
        (CANVAS.replace("Quiz", "Homework 1"), {}, "Choose one with `column`"),
        (MOODLE.format("", "").replace("100,00", "gut, schlecht"), {}, "not on a scale"),
        (CANVAS.replace("5.00,(read", '"1,000",(read'), {}, "points possible"),
        (
            "ID,Name,Institut,Abteilung,a,b,c,d,e,f,g\nTeilnehmer 1,Ada,,12,x,x,x,x,x,x,x\n",
            {},
            "not on a scale",
        ),
        (MOODLE.format("", "") + "Summe;;;;;;;\n", {}, "row 4"),
    ],
    ids=range(11),
)
def test_a_roster_that_cannot_be_filled_is_refused(fill, content, settings, cause):
    with pytest.raises(Refusal, match=cause):
        fill(content, [], **settings)


@given(
    st.lists(st.lists(st.text('a é,;"\n\r', max_size=5), min_size=3, max_size=3), max_size=4),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_a_table_agrees_with_the_csv_module(tmp_path_factory, rows, quoting):
    text, path, rows = io.StringIO(), tmp_path_factory.mktemp("table") / "a.csv", [["a", "b", "c"], *rows]
    csv.writer(text, quoting=quoting).writerows(rows)
    path.write_bytes(text.getvalue().encode())
    assert Table(path).rows == [[cell.strip() for cell in row] for row in rows]
    assert Table(path).to_bytes() == path.read_bytes()


def test_students_text_is_no_formula():
    written = grades_csv(
        [Grade(text, "", "", (), 0, text) for text in ("=A1", "+1", " -1", "@a", "a;=A1")], []
    )
    rows = list(csv.reader(io.StringIO(written.decode())))[1:]
    assert [row[0] for row in rows] == [row[2] for row in rows] == ["'=A1", "'+1", "' -1", "'@a", "a;'=A1"]


@pytest.fixture
def overrides(tmp_path):
    def read(content):
        (tmp_path / "overrides.csv").write_bytes(content)
        return read_overrides(tmp_path / "overrides.csv", ["zoë", "=bob"], {"count_votes": 2})

    return read


@pytest.mark.parametrize("saved", [name for name in SAVED if name != "old mac"])
def test_overrides(overrides, saved):
    text = "Student,Exercise,Points,Comment\n zoë , count_votes ,1.5,Good, mostly\n,,,\n"
    text += "'=bob,total,7\nzoë,total,,Well done\n"
    assert overrides(SAVED[saved](text)) == {
        "zoë": {"count_votes": Override(1.5, "Good, mostly"), "total": Override(None, "Well done")},
        "=bob": {"total": Override(7, "")},
    }


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("zoe,total,1", "row 2: there is no student 'zoe'. Did you mean 'zoë'"),
        ("zoë,count_vote,1", "Did you mean 'count_votes'"),
        ("zoë,count_votes,15", "is worth 2"),
        ("zoë,count_votes,1,5", "write 1.5"),
        ("zoë,penalty,-1", "the points to take off"),
        ("zoë,penalty,101%", "the points to take off"),
        ("zoë,penalty,12,5%", "write 12.5%"),
        ("zoë,total,nan", "must be a number"),
        ("zoë,total,1\nzoë,total,2", "row 3: an earlier row"),
    ],
)
def test_a_doubtful_override_is_refused(overrides, rows, cause):
    with pytest.raises(Refusal, match=cause):
        overrides(f"student,exercise,points,comment\n{rows}\n".encode())


@pytest.mark.parametrize(
    ("given", "points"), [("1.5", 1.5), ("25%", 0.5), ("25 %", 0.5), ("0", 0), ("0%", 0)]
)
def test_a_penalty_is_points_or_a_share_of_those_possible(overrides, given, points):
    assert overrides(f"student,exercise,points\nzoë,penalty,{given}\n".encode())["zoë"] == {
        "penalty": Override(points, "")
    }


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Верная идея", "cp1251"),
        ("思路正确", "gbk"),
        ("考え方は正しい", "shift_jis"),
        ("思路正確", "big5"),
        ("naïve", "cp1252"),
        ("Верная ✓", "utf-8"),
    ],
)
def test_text_in_other_encodings_is_read_and_the_encoding_is_named(
    overrides, assignment, capsys, text, encoding
):
    read = overrides(f"student,exercise,points,comment\n'=bob,total,1,{text}\n".encode(encoding))
    assert read["=bob"]["total"].comment == text
    assert assignment(f'title = "{text}"\n[points]\ncount_votes = 2\n'.encode(encoding)).title == text
    assert capsys.readouterr().out.count(" was read as ") == (0 if encoding == "utf-8" else 2)


TEAMS = """\
Identifier,Full name,Status,{heading},Grade,Maximum Grade,Grade can be changed,Last modified (grade)
Participant 2,Ada Lovelace,Submitted,Team Red,{},5.00,Yes,-
Participant 3,Bob Byron,Submitted,Team_Blue,{},5.00,Yes,-
Participant 4,Cy Young,Submitted,Team Red,{},5.00,Yes,-
Participant 5,Di Prince,No submission,Team Green,,5.00,Yes,-
"""


@pytest.mark.parametrize("heading", ["Group", "Ryhmä"])
def test_each_member_gets_the_teams_mark(fill, heading):
    grades = [
        grade("Team Red_3", 5, "moodle"),
        grade("Team Blue_2", 1, "moodle"),
        grade("Gone_5", 3, "moodle"),
    ]
    filled, remarks = fill(TEAMS.format("", "", "", heading=heading), grades)
    assert filled == TEAMS.format(5, 1, 5, heading=heading) and "Gone_5" in remarks


def test_teams_in_older_downloads_have_a_folder_for_each_member(fill):
    grades = [grade("Team Red-Ada Lovelace_2", 5, "moodle"), grade("Team Blue-Participant_3", 1, "moodle")]
    assert fill(TEAMS.format("", "", "", heading="Group"), grades)[0] == TEAMS.format(
        5, 1, "", heading="Group"
    )


def test_a_number_that_is_someone_elses_is_not_entered(fill):
    filled, remarks = fill(
        MOODLE.format("", ""), [grade("Team Red_11", 5, "moodle"), grade("Teilnehmerin_12", 5, "moodle")]
    )
    assert filled == MOODLE.format("", 100) and "another name" in remarks


@pytest.mark.parametrize("students", [["anon_aB3x9", "anon_12345"], ["anon_12345"]])
def test_an_anonymous_id_is_never_taken_for_a_users(fill, students):
    roster = "Student,ID,Section,Homework 1 (7)\nAda,12345,A,\n"
    filled, remarks = fill(roster, [grade(each, 5, "canvas") for each in students])
    assert filled == roster and "anonymous ids" in remarks


@pytest.mark.parametrize("name", ["Team Bobcat", "Bob Marley", "Jacobyron"])
def test_a_name_that_only_overlaps_is_someone_elses(fill, name):
    assert fill(MOODLE.format("", ""), [grade(f"{name}_12", 5, "moodle")])[0] == MOODLE.format("", "")


def test_groups_that_differ_only_in_punctuation(fill):
    sheet = TEAMS.replace("Team Red", "Übung 1.2").replace("Team_Blue", "Übung 12")
    grades = [grade("Übung 1.2_3", 5, "moodle"), grade("Übung 12_2", 1, "moodle")]
    assert fill(sheet.format("", "", "", heading="Group"), grades)[0] == sheet.format(
        5, 1, 5, heading="Group"
    )
