"""What `gram_gak` brings to the catalogue."""

from paintrace.methods.entry import MethodEntry
from paintrace.methods.gram.build import methods_of
from paintrace.methods.gram.jobs import add_jobs
from paintrace.methods.gram.report import REPORTING
from paintrace.methods.gram.settings import GramSettings

GRAM_GAK = MethodEntry(
    name="gram_gak",
    title="Gram trajectories",
    settings=GramSettings,
    methods_of=methods_of,
    add_jobs=add_jobs,
    compares_trackers=True,
    report=REPORTING,
)
