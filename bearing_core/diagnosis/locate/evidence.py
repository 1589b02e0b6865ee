"""What `locate_fault` returns."""

from dataclasses import dataclass
from typing import Literal

from bearing_core.arrays import Floats
from bearing_core.data.bearings import FaultOrders

THRESHOLD = 1.0

# From the shaft's own lines; from the named part's fault frequency; as given; from the recording, with none given.
SpeedSource = Literal["measured", "fitted", "stated", "estimated"]


@dataclass(frozen=True)
class Line:
    hertz: float
    depth: float
    harmonic: int
    sideband: int = 0


@dataclass(frozen=True)
class Impacts:
    """Strong, regular impacts of the kind that a damaged bearing makes."""

    hertz: float
    order: float | None  # impacts per turn of the shaft, if its speed is known
    depth: float
    resembles: str  # such as "an outer-race fault"


@dataclass(frozen=True, eq=False)
class FaultEvidence:
    """The band and spectrum are those that show the named part, or else the impacts or the strongest lines."""

    location: str | None
    summary: str
    impacts: Impacts | None  # whether or not a part is named
    harmless: str | None  # what else causes the envelope's strong lines: the shaft, the mains or a drive
    scores: dict[str, float]  # per part; empty without a speed and a bearing
    depths: dict[str, float]  # the modulation depth of each part's harmonics; empty likewise
    rpm: float | None
    rpm_source: SpeedSource | None
    orders: FaultOrders | None
    band: tuple[float, float]  # Hz
    stretch: tuple[float, float]  # seconds from the start of the recording
    frequencies: Floats  # Hz
    spectrum: Floats  # modulation depth of the band's squared envelope
    harmonics: tuple[Line, ...]  # of the named part, or else of the impacts
    sidebands: tuple[Line, ...]
    threshold: float = THRESHOLD
    whitened: bool = True

    @property
    def rpm_measured(self) -> bool:
        return self.rpm_source in ("measured", "estimated")
