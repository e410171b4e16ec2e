"""The tables and figures that Lee et al.'s frame models share."""

from paintrace.report.items import Item
from paintrace.report.references import Reference

HERE = "methods.frames.report"
SECTION = "After Lee et al."
LEE = Reference(
    "Lee, M. and Kennedy, L. and Girgensohn, A. and Wilcox, L. and Lee, J. S. E. and Tan, C. W. and Sng, B. L.", 2021,
    "Pain intensity estimation from mobile video using 2D and 3D facial keypoints", "Preprint", "misc",
)  # fmt: skip


def paper_table(number: int, function: str) -> Item:
    after = f"Lee et al., Table {number}"
    return Item("table", f"lee_table{number}", SECTION, f"{HERE}.tables.{function}", "metrics", after=after, alone=True)


SHARED_ITEMS = (
    paper_table(2, "areas"),
    Item("figure", "lee_roc", SECTION, f"{HERE}.figures.roc_curves", "metrics predictions"),
    Item("figure", "lee_frame_scores", SECTION, f"{HERE}.figures.frame_scores", "predictions traces"),
)
