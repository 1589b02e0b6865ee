import pytest

from bearing_core import FaultOrders, InputError


@pytest.mark.parametrize(
    "name", ["6205ZZ", "SKF 6205", "skf6205", "6205-2RS", "62052RS", "6205 2Z/C3", "6205.0", " 6205 ", 6205, 6205.0]
)
def test_a_maker_a_suffix_or_a_spreadsheet_leaves_it_a_6205(name):
    assert FaultOrders.of(name) == FaultOrders.from_name("6205")


@pytest.mark.parametrize("name", ["6206", "16205", "62050", "62205", "6205.5", "NU6205", "6205 or 6203", "UC205"])
def test_no_geometry_is_invented_for_another_designation(name):
    with pytest.raises(InputError, match=r"give its geometry.*bearing calculator or datasheet"):
        FaultOrders.of(name)
