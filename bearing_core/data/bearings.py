"""How often each part of a bearing is struck per turn of the shaft."""

import math
import re
from dataclasses import dataclass

from bearing_core.arrays import positive
from bearing_core.errors import InputError

PARTS = ("inner", "outer", "ball", "cage")
PART_TITLES = {"inner": "Inner race", "outer": "Outer race", "ball": "Ball", "cage": "Cage"}

# Rolling elements, element diameter and pitch diameter in inches. All contact angles are zero.
GEOMETRIES = {"6205": (9, 0.3126, 1.537), "6203": (8, 0.2656, 1.122), "MFPT": (8, 0.235, 1.245)}
# Before the number a maker's name, but no prefix of one or two letters, which means another type of bearing. After it
# any suffix, or the ".0" of a spreadsheet, but no further digit.
DESIGNATION = re.compile(rf"(?:^|[^A-Z\d.]|[A-Z]{{3}})({'|'.join(GEOMETRIES)})(?:\.0+)?(?=2[RZ]|[^\d.]|$)")


@dataclass(frozen=True, init=False)
class FaultOrders:
    """Fault frequencies in multiples of shaft speed.

    A damaged ball strikes both races in each spin, so `ball` is twice the `ball_spin` of most datasheets. Give either.
    """

    inner: float
    outer: float
    ball: float
    cage: float

    def __init__(
        self, *, inner: float, outer: float, cage: float, ball: float | None = None, ball_spin: float | None = None
    ) -> None:
        if (ball is None) == (ball_spin is None):
            raise InputError("Give either ball (the fault order) or ball_spin (half of it), and not both.")
        if ball is None:
            ball = 2 * positive(ball_spin, "The ball_spin order")
        for part, order in zip(PARTS, (inner, outer, ball, cage), strict=True):
            object.__setattr__(self, part, positive(order, f"The {part} order"))
        if not cage < 1 or not cage < outer <= inner:
            raise InputError(
                "Orders are multiples of shaft speed, so cage is below 1 and outer lies between cage and inner; "
                f"got cage={cage:g}, outer={outer:g}, inner={inner:g}."
            )

    @classmethod
    def from_geometry(
        cls, *, elements: int, element_diameter: float, pitch_diameter: float, contact_angle: float = 0.0
    ) -> "FaultOrders":
        """For a turning inner ring and a fixed outer one. Diameters in any one unit, the angle in degrees."""
        ratio = positive(element_diameter, "The element diameter") / positive(pitch_diameter, "The pitch diameter")
        if ratio >= 1 or positive(elements, "The number of elements") < 3 or elements % 1:
            raise InputError("A bearing has three or more whole elements, each smaller than its pitch diameter.")
        if not 0 <= contact_angle <= 90:
            raise InputError(f"The contact angle must lie between 0 and 90 degrees, not {contact_angle:g}.")
        projected = ratio * math.cos(math.radians(contact_angle))
        cage = (1 - projected) / 2
        return cls(inner=elements * (1 - cage), outer=elements * cage, ball=(1 - projected**2) / ratio, cage=cage)

    @classmethod
    def from_name(cls, name: str) -> "FaultOrders":
        """A maker's name or a suffix for seals or clearance, as in SKF 6205-2RS or 6205ZZ, changes nothing."""
        names = set(DESIGNATION.findall(str(name).upper()))
        if len(names) != 1:
            raise InputError(
                f"The bearing {name!r} is not one of {', '.join(GEOMETRIES)}: give its geometry or its fault orders. "
                "The maker's online bearing calculator or datasheet lists them, as BPFI, BPFO, BSF and FTF; divide "
                "those by the shaft's frequency. Write them as 'inner=5.42, outer=3.58, ball_spin=2.36, cage=0.398'."
            )
        elements, element_diameter, pitch_diameter = GEOMETRIES[names.pop()]
        return cls.from_geometry(elements=elements, element_diameter=element_diameter, pitch_diameter=pitch_diameter)

    @classmethod
    def parse(cls, text: str) -> "FaultOrders":
        """From a bearing's name, or from `name=number` pairs for the constructor or for `from_geometry`."""
        if "=" not in text:
            return cls.from_name(text)
        try:
            pairs = (pair.split("=") for pair in text.replace(";", ",").split(",") if pair.strip())
            numbers = {name.strip().lower().replace("-", "_"): float(number) for name, number in pairs}
            return (cls.from_geometry if "elements" in numbers else cls)(**numbers)  # type: ignore[arg-type]
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError(
                f"Could not read the bearing {text!r}. Write its orders as 'inner=5.42, outer=3.58, ball=4.71, "
                "cage=0.398' (or ball_spin=2.36), or its geometry as 'elements=9, element_diameter=7.94, "
                "pitch_diameter=39.04'."
            ) from None

    @classmethod
    def of(cls, bearing: "FaultOrders | str | None") -> "FaultOrders | None":
        """Orders as callers may give them: as they are, as text for `parse`, or not at all."""
        if isinstance(bearing, str | int | float):
            return cls.parse(str(bearing))
        if bearing is not None and not isinstance(bearing, cls):
            raise InputError(
                f"The bearing must be given as its fault orders or as text such as '6205', not {bearing!r}."
            )
        return bearing

    def hertz(self, rpm: float) -> dict[str, float]:
        """Each part's fault frequency at a shaft speed."""
        return {part: getattr(self, part) * rpm / 60 for part in PARTS}
