"""A visitor's knowledge base, with what it takes to make it again when they correct their recordings."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from bearing_core.data.dataset import Dataset
from bearing_core.diagnosis.knowledge_base import KnowledgeBase
from bearing_core.errors import InputError

Recipe = Callable[[Dataset], KnowledgeBase]


@dataclass(frozen=True)
class Draft:
    base: KnowledgeBase | None = None
    recipe: Recipe | None = None  # only if it was made from the visitor's labelled recordings
    edition: int = 0  # of their data set, when the recipe was last followed
    recipe_bytes: int = 0  # what else the recipe refers to

    @property
    def nbytes(self) -> int:
        return self.base.nbytes + self.recipe_bytes if self.base else 0

    def then(self, step: Callable[[KnowledgeBase], KnowledgeBase], refers_to: int = 0) -> "Draft":
        """With one more change, which is repeated whenever the knowledge base is made again."""
        if not self.base:
            raise InputError("There is no knowledge base to change any more.")
        if not (recipe := self.recipe):
            return Draft(step(self.base))
        return Draft(step(self.base), lambda own: step(recipe(own)), self.edition, self.recipe_bytes + refers_to)

    def remade(self, own: Dataset, edition: int) -> "Draft":
        assert self.recipe
        return replace(self, base=self.recipe(own), edition=edition)
