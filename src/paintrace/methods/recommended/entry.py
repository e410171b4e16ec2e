"""What `recommended` brings to the catalogue."""

from paintrace.methods.entry import MethodEntry
from paintrace.methods.recommended.build import methods_of
from paintrace.methods.recommended.jobs import add_jobs
from paintrace.methods.recommended.settings import RecommendedSettings

RECOMMENDED = MethodEntry(
    name="recommended",
    title="Recommended model",
    settings=RecommendedSettings,
    methods_of=methods_of,
    add_jobs=add_jobs,
)
