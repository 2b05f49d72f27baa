"""Tables as other programs save them, and what is written back."""

import subprocess

import pytest
from program import CASES, PROGRAM, ROBOTS, TABLES, numbers, refusal, rows, run, solve

ROBOT = CASES / "tran-vu.toml"
HEADER = "x,y,z,rx,ry,rz\n"
BODY = "-10.5,20,1400.25,1,-2.5,3\n0,0,1380,0,0,0\n"
CLEAN = HEADER + BODY


def semicolons(text):
    return text.replace(",", ";").replace(".", ",")


SAME_TABLE = {
    "no header": BODY,
    "no last line end": CLEAN.strip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "utf-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": "  " + CLEAN.replace(",", "   "),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": semicolons(CLEAN),
    "decimal commas and no header": semicolons(BODY),
    "thousands points": semicolons(CLEAN).replace("1400", "1.400").replace("1380", "1.380"),
    "thousands commas": CLEAN.replace("1400.25", '"1,400.25"').replace("1380", '"1,380"'),
    "quotes": '"' + CLEAN.replace(",", '","').replace("\n", '"\n"')[:-1],
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n  \n"),
    "comments": '# x and y, 5" up\n' + CLEAN.replace("\n", "\n# a remark, 1\n"),
    "title": 'Poses x y z of the 12" rig,,,,,\nRate,Gain\n1000,2\n\n' + CLEAN,
    "title and no header": "Run 3\n" + BODY,
    "commented header": "# rz ry rx z y x\n3,-2.5,1,1400.25,20,-10.5\n0,0,0,1380,0,0\n",
    "order and case": "Yaw, Z ,y,X,Pitch,ROLL\n3,1400.25,20,-10.5,-2.5,1\n0,1380,0,0,0,0\n",
    "last separator": CLEAN.replace("\n", ",\n"),
    "signs": CLEAN.replace("-", "\u2212").replace(",20", ",+2E1"),
    "units": "x [mm],y (mm),z[mm],rx (°),ry [deg],rz [Degrees]\n" + BODY,
    "units after the names": "x_mm,Y mm,z/mm,roll_deg,ry_deg,rz\n" + BODY,
    "code fence": "```csv\n" + CLEAN + "```\n",
    "row of no units": HEADER + "-,-,-,-,-,-\n" + BODY,
    "comment with units": (HEADER + "# all values are given in mm\n" + BODY).replace(",", " "),
    "wrapped units": '"x\n[mm]","y\n[mm]",z,rx,ry,rz\n' + BODY,
}


@pytest.fixture(scope="module")
def clean_result():
    return run("ik", ROBOT, stdin=CLEAN).stdout


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_form_gives_the_clean_result(form, clean_result):
    assert run("ik", ROBOT, stdin=SAME_TABLE[form]).stdout == clean_result


@pytest.mark.parametrize(
    "header",
    [
        "x [in],y [cm],z (m),rx [rad],ry,rz\n",
        "x_inch,y_cm,z_m,rx_rad,ry,rz\n",
        HEADER + "in,cm,m,rad,,deg\n",
        HEADER + "# [in],[cm],[m],[rad],[deg],[deg]\n",
    ],
)
def test_units_in_the_header_are_converted(header):
    found = solve("ik", ROBOT, stdin=header + "1,2,1.4,0.1,0,3\n")
    expected = solve("ik", ROBOT, stdin=HEADER + "25.4,20,1400,5.729577951308232,0,3\n")
    assert numbers(found, "q1 q3 q5") == pytest.approx(numbers(expected, "q1 q3 q5"), abs=1e-9)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("", "standard input: the table is empty"),
        ("x,y,z,rx,ry\n1,2,3,4,5\n", ':1: there is no column "rz"'),
        ("a,b,c,d,e,f\n" + BODY, ':1: "a, b, c, d, e, f" is neither a known header'),
        ("Run 3\nname,u,v\nleft,1,2\n", ':2: "name, u, v" is neither'),
        ("\n0,0,0,1400,0,0,0\n", ":2: there is no header, and this row has 7 numbers, not 6"),
        ("x,y,z,rx,ry,rz,yaw\n", '"rz" and "yaw" are both rz'),
        ("x [deg],y,z,rx,ry,rz\n", '"deg" is not a unit for x'),
        (HEADER.strip() + ",vx\n", 'there is no column "vy"'),
        (semicolons(HEADER) + "0;0;1.400;0;0;0\n", ':2: the mark in "1.400"'),
        (HEADER + '0,0,"1,400",0,0,0\n', "--decimal"),
        (
            "x,y,z,rx,ry,rz,qw,qx,qy,qz\n0,0,1400,5,0,0,1,0,0,0\n",
            ":2: the angles and the quaternion",
        ),
        (b"PK\x03\x04rest of a workbook", "save it as CSV"),
        pytest.param(HEADER + "1" * (1 << 21), ":2: this line is over the limit", id="long line"),
        pytest.param("a," * 5000, "over 4096 columns", id="many columns"),
    ],
)
def test_what_is_unusable_or_ambiguous_is_refused(table, cause):
    assert cause in refusal("ik", ROBOT, stdin=table)


@pytest.mark.parametrize(("name", "step"), [("Time (s)", 0.1), ("time_ms", 100), ("t_us", 1e5)])
def test_time_by_another_name_is_not_taken_for_a_static_table(name, step):
    table = f"{name},x,y,z\n" + "".join(f"{i * step},0,0,{i * i - 750}\n" for i in range(3))
    exact = "x,y,z,vx,vy,vz,ax,ay,az\n0,0,-749,0,0,20,0,0,200\n"
    found, expected = (solve("dynamics", ROBOTS / "delta.toml", stdin=t) for t in (table, exact))
    assert numbers(found, "tau1")[1] == pytest.approx(numbers(expected, "tau1")[0])


def test_columns_that_only_look_like_known_ones_are_carried():
    table = "time,z_m,x_min,q1_m," + HEADER + "12:00:01,7,8,9,0,0,1400,0,0,0\n"
    (row,) = solve("dynamics", ROBOT, stdin=table)
    assert list(row.values())[:4] == ["12:00:01", "7", "8", "9"]
    assert row["tau1"] == solve("dynamics", ROBOT, stdin="0,0,1400,0,0,0\n")[0]["tau1"]


def test_the_decimal_mark_can_be_given():
    found = solve("ik", ROBOT, "--decimal", "comma", stdin="0;0;1.400;0;0;0\n")
    assert found == solve("ik", ROBOT, stdin="0,0,1400,0,0,0\n")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0,0,about 1400,0,0,0", '"about 1400" under "z" is not a number'),
        ("0,0,inf,0,0,0", '"inf" under "z"'),
        ("#N/A,0,1400,0,0,0", 'no value under "x"'),
        ("0,0,14", "has 3 cells, not 6"),
        ("0,0,1400,5,0,0,1", "has 7 cells, not 6"),
        ('"0,0,1400,0,0,0', 'under "x" is not a number'),
    ],
)
def test_a_bad_row_keeps_its_place(row, cause):
    done = run("ik", ROBOT, stdin=f"{HEADER}{row}\n{BODY}", status=1)
    assert [row["status"] for row in rows(done.stdout)] == ["bad_input", "ok", "ok"]
    assert "at line 2" in done.stderr and cause in done.stderr


def test_other_columns_are_carried_and_results_replace_theirs():
    table = 'note,Q2,t [ms],x,y,z,rx,ry,rz,status\n"a, ""b""\nc",7,0.10,0,0,1400,0,0,0,old\n'
    (row,) = solve("ik", ROBOT, stdin=table)
    assert ",".join(row) == "note,t [ms],q1,q2,q3,q4,q5,q6,status"
    assert (row["note"], row["t [ms]"], row["status"]) == ('a, "b"\nc', "0.10", "ok")


def test_carried_numbers_get_decimal_points():
    (row,) = solve("ik", ROBOT, stdin="t;day;x;y;z;rx;ry;rz\n-0,25;1.2.2024;0;0;1400,5;0;0;0\n")
    assert (row["t"], row["day"]) == ("-0.25", "1.2.2024")


def test_text_never_becomes_a_formula():
    cells = ["=1+1", "@SUM(A1)", "-2+3", "+A1", "-2.5e3", "+7", "-"]
    table = "=note," + HEADER + "".join(f"{cell},0,0,1400,0,0,0\n" for cell in cells)
    written = [row["'=note"] for row in solve("ik", ROBOT, stdin=table)]
    assert written == ["'=1+1", "'@SUM(A1)", "'-2+3", "'+A1", "-2.5e3", "+7", "-"]


def test_named_joints_are_written_by_name_and_read_under_either():
    robot = ROBOTS / "linear-delta.toml"
    named = run("ik", robot, stdin="x,y,z\n10,20,30\n").stdout
    assert named.startswith("tower_a,tower_b,tower_c,")
    for table in [named, named.replace("tower_b", "q2")]:
        assert numbers(solve("fk", robot, stdin=table), "x y z")[0] == pytest.approx([10, 20, 30])


@pytest.mark.parametrize("mode", ["--track", "--independent"])
def test_a_long_table_is_the_same_on_any_threads(mode, tmp_path):
    header, body = (TABLES / "tran-vu-log.csv").read_text().split("\n", 1)
    log = tmp_path / "log.csv"
    log.write_text(f"{header}\n{body * 170}")
    alone = run("fk", ROBOT, log, mode, "--threads", 1).stdout
    assert alone.count("\n") == 1 + 201 * 170
    assert run("fk", ROBOT, mode, "--threads", 3, stdin=log.read_text()).stdout == alone


def test_a_live_pipe_is_answered_row_by_row():
    command = ["timeout", "60", PROGRAM, "fk", ROBOT]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        program.stdin.write(b"t,q1,q2,q3,q4,q5,q6\n")
        for t in range(3):
            program.stdin.write(b"%d,1500,1500,1500,1500,1500,1500\n" % t)
            program.stdin.flush()
            if t == 0:
                assert program.stdout.readline().startswith(b"t,x,y,z")
            assert program.stdout.readline().startswith(b"%d," % t)
