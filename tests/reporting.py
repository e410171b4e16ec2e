"""Read a study's report, and make it again from changed result files."""

import re
import shutil
from html.parser import HTMLParser

import pandas as pd
from msgspec import json
from msgspec.structs import replace
from running import placed

from paintrace.pipeline.plan import load_plan, plan_path
from paintrace.report.contents import ReportJob
from paintrace.report.results import Results


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.source = (folder / "report.html").read_text()
        self.feed(self.source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, text):
        self.text += text

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]

    @property
    def headlines(self):
        return re.findall(r'class="headline">(.*?)</p>', self.source)

    @property
    def answers(self):
        return re.findall(r'<section class="answer.*?</section>', self.source, re.DOTALL)

    @property
    def methods(self):
        return " ".join(re.findall(r'class="methods">(.*?)</p>', self.source))


def jobs_of(folder, stage):
    return list(load_plan(plan_path(folder.parent, folder.name)).jobs[stage].values())


def results_of(folder, stage="report", **changes):
    """What the stage's job sees, with these keys of the study changed."""
    (job,) = jobs_of(folder, stage)
    report, inputs = json.decode(job.settings, type=ReportJob), placed(job.inputs, folder.parent)
    report = replace(report, study=replace(report.study, **changes))
    return Results(report, inputs.cohort, inputs.files, inputs.trajectories)


def edited(results, scratch, name, where, **values):
    """The results with a copy of one file, in which the rows that match a query have these values."""
    copy = shutil.copy(results.paths[name], scratch)
    rows = pd.read_csv(copy, dtype=object)
    rows.loc[rows.eval(where), list(values)] = list(values.values())
    rows.to_csv(copy, index=False)
    results.paths[name] = copy
    return results
