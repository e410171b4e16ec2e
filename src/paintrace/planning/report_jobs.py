"""The jobs that turn results into tables, figures and the report."""

from paintrace.planning.data_jobs import DataJobs
from paintrace.planning.plan import Files
from paintrace.planning.roster import Roster
from paintrace.study import Study


def add_reporting(study: Study, roster: Roster, data: DataJobs, results: Files) -> list[str]:
    return []
