"""A diagnosis to look at before bringing any file. All of it is simulated."""

from bearing_core.data.public import simulation
from bearing_core.data.public.builtin import load_builtin
from bearing_core.data.user.files import OwnFile
from bearing_core.data.user.table import Details
from bearing_core.diagnosis.files import FileDiagnosis, examine
from bearing_core.diagnosis.knowledge_base import KnowledgeBase

KNOWN = ("Healthy", "Inner 14 mil", "Ball 14 mil")
ASKED = (("inner", 14), ("healthy", 0), ("outer", 21))  # the last is a fault that the knowledge base has never seen
ABOUT = (
    "The knowledge base holds five shots each of a healthy bearing, an inner-race fault and a ball fault. "
    "The recordings are new ones, under load. The last has a fault that the knowledge base has never seen, "
    "so only its envelope can name it."
)


def example() -> tuple[KnowledgeBase, list[FileDiagnosis]]:
    base = KnowledgeBase.from_dataset(load_builtin("simulated", classes=KNOWN), shots=5)
    findings = []
    for number, fault in enumerate(ASKED, start=1):
        recording = simulation.simulate(simulation.SimulatedRun(*fault, load=1.0))
        file = OwnFile(f"Simulated machine {number}", Details(bearing="6205"), recording, simulation.ORDERS)
        findings.append(examine(file, base))
    return base, findings
