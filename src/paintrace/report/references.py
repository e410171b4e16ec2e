"""Works that the methods paragraph cites, as text and as BibTeX. A method's own are in its folder."""

from typing import Literal

from msgspec import Struct

from paintrace.report.phrases import listed

_VENUE_FIELDS = {"article": "journal", "inproceedings": "booktitle", "misc": "howpublished"}
_ACCENTS = str.maketrans({"š": r"{\v{s}}", "é": r"{\'e}", "Ø": r"{\O}"})


class Reference(Struct, frozen=True):
    """A published work.

    Attributes
    ----------
    authors : str
        As BibTeX has them: "Family, G. and Other, H.".
    venue : str
        The journal, the proceedings, or where a preprint is.

    Examples
    --------
    >>> WILSON.citation
    'Wilson, 1927'
    """

    authors: str
    year: int
    title: str
    venue: str
    kind: Literal["article", "inproceedings", "misc"] = "article"
    volume: str = ""
    number: str = ""
    pages: str = ""
    doi: str = ""

    @property
    def _families(self) -> list[str]:
        return [author.partition(",")[0] for author in self.authors.split(" and ")]

    @property
    def citation(self) -> str:
        """As it stands in a sentence's brackets."""
        names = f"{self._families[0]} et al." if len(self._families) > 2 else listed(self._families)
        return f"{names}, {self.year}"

    @property
    def text(self) -> str:
        """As it stands in a list of references."""
        volume = f"{self.volume}({self.number})" if self.number else self.volume
        source = ", ".join(filter(None, [self.venue, volume, self.pages]))
        text = f"{listed(self.authors.split(' and '))} ({self.year}). {self.title}. {source}."
        return f"{text} doi:{self.doi}" if self.doi else text

    @property
    def bibtex(self) -> str:
        fields = {
            "author": self.authors,
            "title": f"{{{self.title}}}",  # braces keep its capitals
            _VENUE_FIELDS[self.kind]: self.venue,
            "year": str(self.year),
            "volume": self.volume,
            "number": self.number,
            "pages": self.pages.replace("–", "--"),
            "doi": self.doi,
        }
        key = "".join(filter(str.isalpha, self._families[0].translate(_ACCENTS))).lower()
        lines = [f"  {name} = {{{value.translate(_ACCENTS)}}}," for name, value in fields.items() if value]
        return "\n".join([f"@{self.kind}{{{key}{self.year},", *lines, "}\n"])


BAKDASH = Reference(
    "Bakdash, J. Z. and Marusich, L. R.", 2017, "Repeated measures correlation",
    "Frontiers in Psychology", volume="8", pages="456", doi="10.3389/fpsyg.2017.00456",
)  # fmt: skip
BLAND = Reference(
    "Bland, J. M. and Altman, D. G.", 2007,
    "Agreement between methods of measurement with multiple observations per individual",
    "Journal of Biopharmaceutical Statistics", volume="17", number="4", pages="571–582",
    doi="10.1080/10543400701329422",
)  # fmt: skip
HESTERBERG = Reference(
    "Hesterberg, T. C.", 2015,
    "What teachers should know about the bootstrap: Resampling in the undergraduate statistics curriculum",
    "The American Statistician", volume="69", number="4", pages="371–386", doi="10.1080/00031305.2015.1089789",
)  # fmt: skip
PRKACHIN = Reference(
    "Prkachin, K. M. and Solomon, P. E.", 2008,
    "The structure, reliability and validity of pain expression: Evidence from patients with shoulder pain",
    "Pain", volume="139", number="2", pages="267–274",
)  # fmt: skip
SHROUT = Reference(
    "Shrout, P. E. and Fleiss, J. L.", 1979, "Intraclass correlations: Uses in assessing rater reliability",
    "Psychological Bulletin", volume="86", number="2", pages="420–428", doi="10.1037/0033-2909.86.2.420",
)  # fmt: skip
VAN_CALSTER = Reference(
    "Van Calster, B. and McLernon, D. J. and van Smeden, M. and Wynants, L. and Steyerberg, E. W.", 2019,
    "Calibration: The Achilles heel of predictive analytics",
    "BMC Medicine", volume="17", pages="230", doi="10.1186/s12916-019-1466-7",
)  # fmt: skip
WILSON = Reference(
    "Wilson, E. B.", 1927, "Probable inference, the law of succession, and statistical inference",
    "Journal of the American Statistical Association", volume="22", number="158", pages="209–212",
    doi="10.1080/01621459.1927.10502953",
)  # fmt: skip
STATISTICS = (BAKDASH, BLAND, HESTERBERG, PRKACHIN, SHROUT, VAN_CALSTER, WILSON)

# By `dataset.kind`.
DATASETS = {
    "unbc": Reference(
        "Lucey, P. and Cohn, J. F. and Prkachin, K. M. and Solomon, P. E. and Matthews, I.", 2011,
        "Painful data: The UNBC-McMaster shoulder pain expression archive database",
        "IEEE International Conference on Automatic Face and Gesture Recognition", "inproceedings", pages="57–64",
    ),
    "biovid": Reference(
        "Walter, S. and Gruss, S. and Ehleiter, H. and Tan, J. and Traue, H. C. and Werner, P. and Al-Hamadi, A. and "
        "Crawcour, S. and Andrade, A. O. and Moreira da Silva, G.", 2013,
        "The BioVid heat pain database: Data for the advancement and systematic validation of an automated pain "
        "recognition system",
        "IEEE International Conference on Cybernetics", "inproceedings", pages="128–131",
    ),
}  # fmt: skip
# By the first word of `Recording.tracker`, in lower case.
TRACKERS = {
    "openface": Reference(
        "Baltrušaitis, T. and Zadeh, A. and Lim, Y. C. and Morency, L.-P.", 2018,
        "OpenFace 2.0: Facial behavior analysis toolkit",
        "IEEE International Conference on Automatic Face and Gesture Recognition", "inproceedings", pages="59–66",
    ),
    "openpose": Reference(
        "Cao, Z. and Hidalgo Martinez, G. and Simon, T. and Wei, S.-E. and Sheikh, Y. A.", 2019,
        "OpenPose: Realtime multi-person 2D pose estimation using part affinity fields",
        "IEEE Transactions on Pattern Analysis and Machine Intelligence",
    ),
    "py-feat": Reference(
        "Cheong, J. H. and Jolly, E. and Xie, T. and Byrne, S. and Kenney, M. and Chang, L. J.", 2023,
        "Py-Feat: Python facial expression analysis toolbox",
        "Affective Science", volume="4", pages="781–796", doi="10.1007/s42761-023-00191-4",
    ),
    "face_landmarker": Reference(
        "Kartynnik, Y. and Ablavatski, A. and Grishchenko, I. and Grundmann, M.", 2019,
        "Real-time facial surface geometry from monocular video on mobile GPUs", "arXiv:1907.06724", "misc",
    ),
}  # fmt: skip
