"""What `misvm` brings to the catalogue."""

from paintrace.methods.entry import MethodEntry
from paintrace.methods.misvm.build import methods_of
from paintrace.methods.misvm.report import REPORTING
from paintrace.methods.misvm.settings import MISVMSettings

MISVM = MethodEntry(
    name="misvm",
    title="MI-SVM",
    settings=MISVMSettings,
    methods_of=methods_of,
    report=REPORTING,
)
