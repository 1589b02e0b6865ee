import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearing_core import InputError
from bearing_core.data.user.classes import propose_classes
from bearing_core.data.user.names import load_in, part_named, speed_in
from bearing_core.data.user.pattern import details_by_pattern
from bearing_core.data.user.table import Details

LAYOUTS = """
a/1 a/2 b/1 = a a b
rig/a/1 rig/b/1 = a b
a/1 b/raw/1 = a b
0/a 1/a 2/b = 0 1 2
day1/inner/1 day2/inner/1 day1/outer/1 = inner inner outer
day1/healthy/a day1/faulty/a day2/healthy/a day2/faulty/a = healthy faulty healthy faulty
train/a/1 train/b/1 test/a/1 test/b/1 = a b a b
train/0/a train/1/a val/0/a = 0 1 0
monday/gut/1 monday/kaputt/1 2024-03-12/gut/1 = gut kaputt gut
pumpA/good/1 pumpA/bad/1 pumpB/good/1 pumpB/dry/1 = good bad good dry
healthy/pumpA/1 healthy/pumpB/1 faulty/pumpA/1 faulty/pumpC/1 = healthy healthy faulty faulty
healthy/a faulty/inner/a faulty/outer/a = healthy inner outer
healthy/a faulty/dry/a faulty/dirty/a = healthy dry dirty
healthy/a faulty/inner/a faulty/dry/a = healthy inner dry
normal/a fault/1/a fault/2/a = normal fault_1 fault_2
healthy inner_1 inner_1.5 inner_2 = healthy inner_1 inner_1.5 inner_2
B800/a B1000/a N800/a = B B N
healthy/a faulty/inner_1 faulty/outer_1 = healthy inner outer
gut/a defekt/innen/a defekt/aussen/a = gut innen aussen
normal/a inner/007/a inner/014/a outer/007/a = normal inner inner outer
normal_load/inner/a normal_load/outer/a high_load/inner/a = inner outer inner
ball_data/a/1 ball_data/b/1 = a b
healthy/inner_sensor inner/inner_sensor = healthy inner
healthy/outer_sensor faulty/outer_sensor = healthy faulty
healthy/outer_sensor_1 faulty/Outer_Sensor_2 = healthy faulty
healthy/inner_side healthy/outer_side dry/inner_side dry/outer_side = healthy healthy dry dry
900rpm/a 900rpm/b 1200rpm/a = a b a
800/B/1 800/N/1 1000/B/1 = B N B
pumpA/healthy pumpA/faulty pumpB/healthy pumpB/faulty = healthy faulty healthy faulty
healthy fault1 fault2 fault3 = healthy fault1 fault2 fault3
healthy fault_1 fault_2 = healthy fault_1 fault_2
healthy/a fault1/a fault2/a = healthy fault1 fault2
healthy_1 healthy_2 fault1 fault2 = healthy healthy fault1 fault2
healthy_1 healthy_2 fault1_1 fault1_2 fault2_1 = healthy healthy fault1 fault1 fault2
healthy1 healthy2 fault1 fault2 = healthy healthy fault fault
class0_1 class0_2 class1_1 = class0 class0 class1
inner_1.0 inner_1.5 = inner_1.0 inner_1.5
healthy_1 inner_1.0_1 inner_1.0_2 inner_1.5_1 = healthy inner_1.0 inner_1.0 inner_1.5
healthy_0 inner_7 inner_14 = healthy_0 inner_7 inner_14
healthy inner_01 inner_02 outer_01 = healthy inner inner outer
Normal IR007 IR014 OR007 = Normal IR007 IR014 OR007
Normal_0 Normal_1 IR007_0 IR007_1 IR014_0 = Normal Normal IR007 IR007 IR014
normal_97 inner_105 inner_169 outer_130 = normal inner inner outer
healthy/a inner_1/a inner_2/a = healthy inner_1 inner_2
healthy_1/a healthy_2/a inner_1/a = healthy healthy inner
B_800/B_800_1 B_1000/B_1000_1 N_800/N_800_1 = B B N
B_800_1 B_800_2 B_1000_1 N_800_1 = B B B N
IR2_600 IR2_900 IR5_600 Normal_600 = IR2 IR2 IR5 Normal
F1_600 F1_900 F2_600 N_600 = F1 F1 F2 N
pumpA_healthy_1 pumpB_healthy_1 pumpA_inner_1 pumpB_inner_1 = healthy healthy inner inner
healthy_a healthy_b inner_a inner_c = healthy healthy inner inner
healthy inner_small inner_large = healthy inner_small inner_large
worn_1 worn_2 new_900rpm_run3 = worn worn new
worn1 worn2 new1 = worn worn new
a(1) a(2) b(M8) = a a b(M8)
01_worn 02_worn 03_new = worn worn new
2024-03-11_worn_run1 12.03.2024_worn new_20240312_101500 = worn worn new
test1_worn_x test2_worn_x test3_new_x = worn_x worn_x new_x
inner_rpm1797 inner_1,730rpm outer_rpm1797 = inner inner outer
Worn_1 worn_2 new_1 = Worn Worn new
7_mil_inner 14_mil_inner = 7_mil_inner 14_mil_inner
rig/healthy/a rig/inner/a rig/outer/a outer_2 = healthy inner outer outer
rig/healthy/a rig/inner/a more/inner/a more/ball/a = healthy inner inner ball
rig/a/1 rig/b/1 c = a b c
run1 run2 = recordings recordings
97 105 = recordings recordings
rec1 rec2 = rec rec
pump/2024-03-11_10-15 pump/2024-03-12_10-15 = pump pump
acc_10_15_00 acc_10_30_00 acc_11_00_00 = acc acc acc
log_11Mar2024 log_2Apr2024 = log log
2024/03/11/acc 2024/03/12/acc = acc acc
healthy/a healthy/b healthy/c = healthy healthy healthy
inner/rec1 inner/rec2 = inner inner
healthy_data/pumpA/a healthy_data/pumpB/a = healthy_data healthy_data
ball_mill/new ball_mill/old = new old
healthy_1 normal_2 = healthy healthy
pumpA/healthy_1 pumpB/healthy_1 = healthy healthy
"""


def files(names):
    return [f"{name}.csv" for name in names.split()]


@pytest.mark.parametrize("layout", LAYOUTS.strip().splitlines())
@pytest.mark.parametrize("holder", ["", "lab/"])
def test_classes_are_proposed_from_names(layout, holder):
    names, classes = layout.split(" = ")
    proposal = propose_classes([holder + name for name in files(names)])
    assert " ".join(proposal.classes.values()) == classes.replace("recordings", holder[:-1] or "recordings")
    assert proposal.question is None


@pytest.mark.parametrize(
    ("names", "one", "other"),
    [
        ("left/new/1 left/old/1 right/new/1 right/old/1", "new old new old", "left left right right"),
        ("healthy inner1 inner2", "healthy inner1 inner2", "healthy inner inner"),
        ("healthy inner_7 inner_14", "healthy inner_7 inner_14", "healthy inner inner"),
        ("N F1 F2", "N F1 F2", "N F F"),
        ("0_1 0_2 1_1", "0 0 1", "0 0 1"),
        ("left/new_1 left/old_1 right/new_1 right/old_2", "new old new old", "left left right right"),
        ("B_20/a B_20/b B_30/a N_20/a", "B B B N", "B_20 B_20 B_30 N_20"),
        ("inner_500/a inner_900/a outer_500/a", "inner inner outer", "inner_500 inner_900 outer_500"),
    ],
)
def test_two_readings_are_a_question_that_a_pattern_answers(names, one, other):
    proposal = propose_classes(files(names))
    patterns = {" ".join(reading.classes.values()): reading.pattern for reading in proposal.readings}
    for classes in (one, other):
        assert f"--pattern '{patterns[classes]}'" in proposal.question
        assert [row.label for row in details_by_pattern(patterns[classes], files(names)).values()] == classes.split()


def test_known_classes_are_found_at_any_level():
    proposal = propose_classes(files("rig/new/1 rig/old/1 more/New/1 old_7"), known=["new", "old"])
    assert (list(proposal.classes.values()), proposal.question) == (["new", "old", "new", "old"], None)


def test_bare_numbers_are_offered_as_speeds_and_not_taken():
    proposal = propose_classes(files("B_800/1 B_1000/1 N_800/1"))
    assert "800, 1000" in proposal.remark and "{class}_{rpm}/*" in proposal.remark


@given(st.lists(st.text("ab1/_-. (){}rpm", min_size=1, max_size=12), max_size=5, unique=True))
def test_any_names_get_a_class_each(names):
    classes = propose_classes([f"{name}.csv" for name in names]).classes
    assert len(classes) == len(names) and all(classes.values())


@pytest.mark.parametrize(
    ("pattern", "name", "details"),
    [
        ("{class}_{rpm}_{n}", "B_800/B_800_1.mat", Details("B", rpm=800)),
        ("{class}_{rpm}", "B_800/B_800_1.mat", Details("B", rpm=800)),
        ("{class}_{rpm}_{n}.mat", "inner_14_800_1.MAT", Details("inner_14", rpm=800)),
        ("{class}/{speed}rpm_{load}hp*", "x/内圈/900RPM_1.5hp_b.csv", Details("内圈", rpm=900, load=1.5)),
        ("{class}/{class}/", "inner/007/a.csv", Details("inner_007")),
        ("{date} {specimen} ({class})", "today K1 (a+b).csv", Details("a+b", specimen="K1")),
    ],
)
def test_a_pattern_says_it_outright(pattern, name, details):
    assert details_by_pattern(pattern, [name]) == {name: details}


@pytest.mark.parametrize(
    ("pattern", "message"),
    [("{clas}_{n}", r"write \{class\}"), ("*.csv", "has no field"), ("{class}-{rpm}", "fits none.*'a_1.csv'")],
)
def test_a_slip_in_a_pattern_is_named(pattern, message):
    with pytest.raises(InputError, match=message):
        details_by_pattern(pattern, ["a_1.csv"])


@pytest.mark.parametrize(
    ("name", "rpm"),
    [
        *[("motor_1800rpm", 1800), ("bearing_6205_rpm1797", 1797), ("2024-03-11_rpm1797", 1797), ("1,797rpm", 1797)],
        *[("2024-03-11_rpm_1797", 1797), ("1797,5 RPM", 1797.5), ("1800rpm_6205", 1800), ("inner_1_900rpm", 900)],
        *[("1200rpm/900rpm", 900), ("900 rpm/a", 900), ("900_rpm_12kHz", 900), ("1.797rpm", 1797), ("rpm=60", None)],
        *[("20240311_1797rpm", 1797), ("2024-03-11_1500rpm", 1500), ("1800_rpm_02", 1800), ("2000-1800rpm", None)],
        *[("6205_rpm_1797", None), ("600-1800rpm", None), ("600rpm_to_1800rpm", None), ("1 797rpm", None)],
        *[("rpm600-1800", None), ("high_rpm_2", None), ("1.8krpm", None), ("run1,900rpm", None), ("0rpm", None)],
        *[("600_to_1800_rpm", None), ("1 797 rpm", None), ("inner 1 1797 rpm", 1797), ("900rpm/high_rpm", 900)],
    ],
)
def test_a_speed_in_a_name_is_read_rightly_or_not_at_all(name, rpm):
    assert speed_in(f"{name}.wav") == rpm


def test_a_load_is_read_in_the_same_way():
    assert [load_in(name) for name in ("a_0hp.csv", "6205_hp2.csv", "1.5 HP/a.csv", "php1.csv")] == [0, 2, 1.5, None]


@pytest.mark.parametrize(
    ("label", "part"),
    [
        *[("Inner 7 mil", "inner"), ("OuterRaceFault_vload", "outer"), ("OR5", "outer"), ("Normal", "healthy")],
        *[("内圈故障", "inner"), ("first", None), ("inner and outer", None), ("not healthy", None)],
        *[("worn or loose", None), ("abnormal", None), ("healthy ball bearing", "healthy"), ("no_fault", "healthy")],
    ],
)
def test_a_class_names_a_part_only_when_it_is_plain(label, part):
    assert part_named(label) == part
