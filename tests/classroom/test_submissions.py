"""Whose files are whose, and which are refused."""

import io
import unicodedata
import zipfile

import pytest

from jaxbook.classroom.collecting import uploads
from jaxbook.classroom.collecting.submissions import sort_by_student
from jaxbook.classroom.collecting.uploads import open_download, unpack

UUID = "0b1c2d3e-aaaa-bbbb-cccc-0123456789ab"


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture
def read(tmp_path):
    """By student, what was unpacked. Under None, the entries of the download that were refused."""

    def read(download):
        if isinstance(download, bytes):
            (tmp_path / "download.zip").write_bytes(download)
            download = tmp_path / "download.zip"
        with open_download(download, []) as (files, refused):
            found = {None: refused} if refused else {}
            for submission in sort_by_student(files, download.is_file(), "hw1"):
                inbox = tmp_path / "inboxes" / submission.student
                inbox.mkdir(parents=True)
                found[submission.student] = unpack(submission.uploads, inbox)
        return found

    return read


def folder_of(path, names):
    for name in names:
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(name)
    return path


LAYOUTS = {
    "plain": (
        ["ada.ipynb", "ada.py", "b.o.b.PY", "cy/hw1.ipynb", "cy/lib/a.py", "di.pdf", "eve.ipynb.json"],
        {
            "ada": ["ada.ipynb", "ada.py"],
            "b.o.b": ["b.o.b.py"],
            "cy": ["hw1.ipynb", "lib/a.py"],
            "di": [],
            "eve": ["eve.ipynb"],
        },
    ),
    "clutter": (
        [
            "ada.py",
            ".DS_Store",
            "__MACOSX/._ada.py",
            ".ipynb_checkpoints/ada-checkpoint.ipynb",
            "bob/.ipynb_checkpoints/a.ipynb",
        ],
        {"ada": ["ada.py"], "bob": []},
    ),
    "one student": (["ada/hw1.ipynb", "ada/helpers.py"], {"ada": ["helpers.py", "hw1.ipynb"]}),
    "canvas": (
        [
            "van_der_bergzoë_11_901_hw_1_2.ipynb",
            "李明_LATE_12_902_hw1-2.ipynb",
            f"李明_LATE_12_903_helpers-{UUID}.py",
            "cy_13_text.html",
            "LATE_anon_aB3x_904_hw1.ipynb",
            "emailed.ipynb",
        ],
        {
            "van_der_bergzoë_11": ["hw_1_2.ipynb"],
            "李明_12": ["helpers.py", "hw1.ipynb"],
            "cy_13": [],
            "anon_aB3x": ["hw1.ipynb"],
            "emailed": ["emailed.ipynb"],
        },
    ),
    "canvas, wrapped": (
        ["a/b/ada_1_8_part-1.py", "a/b/ada_1_9_part-2.py"],
        {"ada_1": ["part-1.py", "part.py"]},
    ),
    "not canvas": (
        ["hw_1_2_ada.py", "hw_1_2_bob.py"],
        {"hw_1_2_ada": ["hw_1_2_ada.py"], "hw_1_2_bob": ["hw_1_2_bob.py"]},
    ),
    "moodle": (
        [
            "x/Zoë O'Neil_21_assignsubmission_file_/hw1.ipynb",
            "x/Zoë O'Neil_21_assignsubmission_onlinetext_/onlinetext.html",
            "x/Participant_22_assignsubmission_file/deep/hw1.ipynb",
            "x/Bob B_23_assignsubmission_file_my_answers.py",
        ],
        {"Zoë O'Neil_21": ["hw1.ipynb"], "Participant_22": ["deep/hw1.ipynb"], "Bob B_23": ["my_answers.py"]},
    ),
    "two downloads": (
        ["first/ada_1_8_a.py", "first/bob_2_9_a.py", "late/ada_1_8_a.py", "late/cy_3_10_a.py"],
        {"ada_1": ["a.py"], "bob_2": ["a.py"], "cy_3": ["a.py"]},
    ),
    "canvas, a later download": (
        ["b/ada_11_800_a.py", "b/ada_11_801_b.py", "b/cy_12_802_a.py", "a/ada_11_900_a-1.py"],
        {"ada_11": ["a.py"], "cy_12": ["a.py"]},
    ),
    "canvas, a later download inside": (
        ["ada_11_800_old.py", "cy_12_802_a.py", "late/ada_11_900_new.py"],
        {"ada_11": ["new.py"], "cy_12": ["a.py"]},
    ),
    "canvas, one student": (["ada_11_901_a.ipynb", "ada_11_902_b.ipynb"], {"ada_11": ["a.ipynb", "b.ipynb"]}),
    "canvas, teams": (
        ["team_1_4101_9001_quiz.py", "team_2_LATE_4102_9002_quiz.py", "ada_4103_9003_2026_quiz.py"],
        {"team_1_4101": ["quiz.py"], "team_2_4102": ["quiz.py"], "ada_4103": ["2026_quiz.py"]},
    ),
    "moodle, default group": (["Default group_assignsubmission_file/a.py"], {"Default group": ["a.py"]}),
    "a browser's copies": (
        ["ada.ipynb", "ada (1).ipynb", "ada(2).ipynb", "ada.py", "bob (1).py", "team (1).py", "team (2).py"],
        {
            "ada": ["ada.ipynb", "ada.py"],
            "bob (1)": ["bob (1).py"],
            "team (1)": ["team (1).py"],
            "team (2)": ["team (2).py"],
        },
    ),
    "course codes": (
        ["ada/cs_101_20231234_a.py", "bob/cs_101_20231235_a.py"],
        {"ada": ["cs_101_20231234_a.py"], "bob": ["cs_101_20231235_a.py"]},
    ),
    "the same numbers": (
        ["ada/ps_1_2024_ada.py", "bob/ps_1_2024_bob.py"],
        {"ada": ["ps_1_2024_ada.py"], "bob": ["ps_1_2024_bob.py"]},
    ),
    "students' numbers": (
        ["hw_1_20231234_a.py", "hw_1_20231235_a.py"],
        {"hw_1_20231234_a": ["hw_1_20231234_a.py"], "hw_1_20231235_a": ["hw_1_20231235_a.py"]},
    ),
    "canvas, a short name": (
        ["liwu_101_20231234_a.py", "byronbob_102_20231235_a.py"],
        {"liwu_101": ["a.py"], "byronbob_102": ["a.py"]},
    ),
    "a date": (["ada_2024_10_05.py"], {"ada_2024_10_05": ["ada_2024_10_05.py"]}),
    "numbered": (["h_1_7_a.py", "h_1_8_b.py"], {"h_1_7_a": ["h_1_7_a.py"], "h_1_8_b": ["h_1_8_b.py"]}),
    "dated": (["a_26_1_5.py", "b_26_2_5.py"], {"a_26_1_5": ["a_26_1_5.py"], "b_26_2_5": ["b_26_2_5.py"]}),
    "folders alike": (["a/h_1_2_x.py", "b/h_1_2_x.py"], {"a": ["h_1_2_x.py"], "b": ["h_1_2_x.py"]}),
    "moodle, one name": ([". Sukarno_5_assignsubmission_file/a.py"], {". Sukarno_5": ["a.py"]}),
    "moodle, one student": (["Ada_5_assignsubmission_file/a.py"], {"Ada_5": ["a.py"]}),
}


@pytest.mark.parametrize("form", ["folder", "zip"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(read, tmp_path, layout, form):
    names, expected = LAYOUTS[layout]
    found = read(
        zipped({name: name for name in names}) if form == "zip" else folder_of(tmp_path / "in", names)
    )
    assert {student: each.code for student, each in found.items()} == expected
    assert all(each.code or each.notes for each in found.values())


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["term\\hw\\ada.py", "term\\hw\\bob\\hw1.ipynb"], ["ada", "bob"]),
        (["in/ada.ipynb", "in/bob.ipynb", "README.txt"], ["README", "ada", "bob"]),
        (["in/ada.ipynb", "in/bob.ipynb", "in/hw1.ipynb"], ["ada", "bob", "hw1"]),
        (["late/ada/final.ipynb", "late/ada/helpers.py"], ["ada"]),
        (["ada/hw1.ipynb", "ada/scratch.ipynb", "ada/data/a.npy"], ["ada"]),
    ],
)
def test_a_zipped_folder_is_looked_through(read, names, students):
    assert list(read(zipped(dict.fromkeys(names, "")))) == students


def test_names_from_macos_are_mended(read):
    name = unicodedata.normalize("NFD", "zoë.py").encode()
    assert list(read(zipped({"x" * len(name): ""}).replace(b"x" * len(name), name))) == ["zoë"]


def test_a_students_zip_is_opened_and_a_broken_one_is_named(read):
    found = read(
        zipped({"ada.zip": zipped({"work/hw1.ipynb": "", "__MACOSX/work/._a.py": ""}), "bob.zip": "no"})
    )
    assert found["ada"].code == ["work/hw1.ipynb"]
    assert "bob.zip was refused" in found["bob"].notes[0]


@pytest.mark.parametrize("name", ["../out.py", "a/../../out.py", "/out.py", "..\\out.py", "C:\\out.py"])
def test_an_entry_that_would_leave_its_folder_is_refused(read, tmp_path, name):
    found = read(zipped({name: "", "ada.py": "", "bob.zip": zipped({name: "", "bob.py": ""})}))
    assert "would leave its folder" in found[None][0] and "would leave its folder" in found["bob"].notes[0]
    assert (found["ada"].code, found["bob"].code) == (["ada.py"], ["bob.py"])
    assert not list(tmp_path.rglob("out.py"))


def test_data_past_the_limit_is_refused_unopened_and_the_code_is_kept(tmp_path):
    def never():
        raise AssertionError

    found = unpack([uploads.Upload(("a.npy",), 2**40, never), uploads.Upload(("z.py",))], tmp_path)
    assert found.code == ["z.py"] and found.notes == [
        "a.npy was refused: a submission may unpack to at most 200 MB."
    ]


def test_a_damaged_or_odd_entry_costs_only_its_student(read):
    files = {"ada.py": "ORIGINAL", "bob.py": "", "cy/a": "", "cy/a/b.txt": "", f"di/{'x' * 300}.py": ""}
    files["eve.zip"] = zipped({"a.py": ""}, zipfile.ZIP_BZIP2)
    found = read(zipped(files, zipfile.ZIP_STORED).replace(b"ORIGINAL", b"DAMAGED!"))
    assert [student for student, each in found.items() if each.code] == ["bob"]
    for student, cause in {
        "ada": "CRC",
        "cy": "name of its folder",
        "di": "too long",
        "eve": "compression",
    }.items():
        assert cause in found[student].notes[0]


def test_too_many_files_are_cut_short_with_a_note(read):
    found = read(zipped({"bob.py": "", **{f"ada/{n}.py": "" for n in range(600)}}))["ada"]
    assert len(found.code) == 20 and "500 of the 600" in found.notes[0]


@pytest.mark.parametrize("name", ["hw1.ipynb", "zz final.ipynb"])
def test_the_answers_are_found_among_too_many_notebooks(tmp_path, name):
    work = {f"work/{n:02}_chapter.ipynb": "lookup_or" * (n == 3) for n in range(25)} | {
        f"work/{name}": "count_votes lookup_or"
    }
    content = zipped(work)
    upload = uploads.Upload(("ada.zip",), len(content), lambda: io.BytesIO(content))
    assert unpack([upload], tmp_path, "hw1", ["count_votes", "lookup_or"]).code[0] == f"work/{name}"


def test_the_roster_tells_an_id_from_other_numbers():
    names = ["group_2026_41_9001_a.py", "ada_7_800_2026_a.py", "team_7_12_9002_a.py"]
    found = sort_by_student(
        [uploads.Upload((name,)) for name in names], False, "hw1", {"41": "Bob", "7": "L, Ada", "12": "Cy"}
    )
    assert [each.student for each in found] == ["ada_7", "group_2026_41", "team_7_12"]


def test_a_students_link_is_not_followed(read, tmp_path):
    folder = folder_of(tmp_path / "in", ["ada/notes.txt", "bob.py"])
    (folder / "ada" / "hw1.py").symlink_to(folder / "bob.py")
    found = read(folder)["ada"]
    assert not found.code and "link" in found.notes[0]


def test_a_name_cannot_steer_the_terminal(read):
    assert list(read(zipped({"a\x1b[2J\nb.py": ""}))) == ["a%1B[2J%0Ab"]
