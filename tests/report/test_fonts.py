import io
import warnings

import matplotlib.style
from matplotlib.figure import Figure

from paintrace.report.figures.fonts import SMALL, USUAL, font_style
from paintrace.report.figures.style import STYLE


def test_names_that_the_usual_font_has_need_no_other():
    assert font_style("s01 Zoë Иван Σοφία\n") == {"font.family": [SMALL, USUAL], "pdf.fonttype": 42}


def test_a_font_of_boxes_is_never_taken():
    assert "Resort" not in str(font_style("\U00013000\U00018b00"))


def test_another_installed_font_fills_in():
    name = "s Zoë の"  # one of the fonts that come with matplotlib has it
    with matplotlib.style.context(["default", STYLE, font_style(name)]), warnings.catch_warnings():
        warnings.simplefilter("error")
        figure = Figure()
        figure.suptitle(name)
        for kind in ("png", "pdf"):
            figure.savefig(io.BytesIO(), format=kind)
