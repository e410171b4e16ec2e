"""The built-in methods. Each has a folder, whose `entry` says what it brings."""

from paintrace.methods.deepfacelift.entry import DEEPFACELIFT
from paintrace.methods.gram.entry import GRAM_GAK
from paintrace.methods.misvm.entry import MISVM
from paintrace.methods.recommended.entry import RECOMMENDED

BUILT_IN = {entry.name: entry for entry in (GRAM_GAK, RECOMMENDED, DEEPFACELIFT, MISVM)}
