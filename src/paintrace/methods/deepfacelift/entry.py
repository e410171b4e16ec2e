"""What `deepfacelift` brings to the catalogue."""

from paintrace.methods.deepfacelift.build import methods_of
from paintrace.methods.deepfacelift.report import REPORTING
from paintrace.methods.deepfacelift.settings import DeepFaceLIFTSettings
from paintrace.methods.entry import MethodEntry

DEEPFACELIFT = MethodEntry(
    name="deepfacelift",
    title="DeepFaceLIFT",
    settings=DeepFaceLIFTSettings,
    methods_of=methods_of,
    report=REPORTING,
)
