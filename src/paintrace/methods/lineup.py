"""Which methods a study runs, and on which features."""

from itertools import product

from msgspec.structs import replace

from paintrace.evaluation.cohort import Roster
from paintrace.methods.base import Method
from paintrace.methods.catalogue import BUILT_IN
from paintrace.methods.controls.build import controls_of
from paintrace.methods.own.build import own_methods_of
from paintrace.study.checks import is_outside_predictions
from paintrace.study.data import OTHER_TRACKERS
from paintrace.study.settings import Study


def lineup_of(study: Study, roster: Roster) -> list[Method]:
    """The study's methods in its order, each on all of its features, and then the controls."""
    methods: list[Method] = []
    for name, features in product(study.methods, study.features):
        entry, is_main = BUILT_IN.get(name), features == study.features[0]
        only_compares_trackers = features in OTHER_TRACKERS and not is_main
        if is_outside_predictions(name) or (only_compares_trackers and not (entry and entry.compares_trackers)):
            continue
        found = entry.methods_of(study, features, roster) if entry else own_methods_of(name, study, features)
        methods += [method if is_main else replace(method, suffix=f"{method.suffix}@{features}") for method in found]
    return methods + list(controls_of(study, roster))
