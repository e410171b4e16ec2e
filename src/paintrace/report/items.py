"""How a table or figure is declared, and what a method brings to the report.

Loading a study imports this, so it stays light: the functions that need pandas or matplotlib are named, not imported.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from paintrace.report.references import Reference

if TYPE_CHECKING:
    from paintrace.report.results import Results
    from paintrace.study.settings import Study

# The sections of every report, in order. A method may name further ones, which follow these.
COMPARISON = "Comparison"
DATA = "People and data"
AGREEMENT = "Agreement"
DETECTION = "Detection"
ERRORS = "Where the errors are"
FACE = "What the face shows"
MORE_SUBJECTS = "Would more subjects help?"
MODELS = "Inside the models"
SECTIONS = (COMPARISON, DATA, AGREEMENT, DETECTION, ERRORS, FACE, MORE_SUBJECTS, MODELS)


def function_named(path: str) -> Callable[..., Any]:
    """The function at a dotted path within paintrace."""
    module, _, name = path.rpartition(".")
    return getattr(import_module(f"paintrace.{module}"), name)


class Item(Struct, frozen=True):
    """A table or a figure.

    Attributes
    ----------
    kind : {"table", "figure"}
    name : str
        Of its files, in tables/ or figures/.
    section : str
        The heading that it stands under in the report.
    function : str
        A dotted path within paintrace. It takes the `Results` and then `arguments`, and gives a `Table` or a `Plot`.
    needs : str
        The stems of the result files that it reads, with spaces between them; `trajectories` for the faces.
    after : str
        What it repeats, such as "Lee et al., Table 1".
    alone : bool
        Whether the table has a job of its own, and so waits for nothing that it does not need.
    """

    kind: Literal["table", "figure"]
    name: str
    section: str
    function: str
    needs: str = ""
    arguments: tuple[str, ...] = ()
    after: str = ""
    alone: bool = False

    def make(self, results: "Results") -> Any:
        return function_named(self.function)(results, *self.arguments)


def _no_items(study: "Study") -> Iterable[Item]:
    return ()


@dataclass(frozen=True, kw_only=True)
class Reporting:
    """What a method adds to the report. Without any of it, the method is still in every general table and figure.

    Attributes
    ----------
    describe : callable, optional
        Gives its sentences of the methods paragraph, from the study.
    references : tuple of Reference
        Those whose `citation` the sentences hold are listed.
    items : callable
        Gives its own tables and figures, for a study that runs it.
    dataset_items : callable
        Gives its paper's figures of a data set, for every study.
    weighting : str
        The dotted path of a function from the `Results` and a protocol to a `report.weighting.Weighting`.
    cautions : str
        The dotted path of a function from the `Results` to sentences that must stand beside an answer about it.
    """

    describe: Callable[["Study"], str] | None = None
    references: tuple[Reference, ...] = ()
    items: Callable[["Study"], Iterable[Item]] = _no_items
    dataset_items: Callable[["Study"], Iterable[Item]] = _no_items
    weighting: str = ""
    cautions: str = ""
