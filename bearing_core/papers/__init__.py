"""Both papers rerun beside their published figures. The Papers page and `bearing-lab reproduce` both show this."""

from bearing_core.papers.first import FIRST
from bearing_core.papers.second import SECOND

PAPERS = {paper.name: paper for paper in (FIRST, SECOND)}
