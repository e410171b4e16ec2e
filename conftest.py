"""What the examples in docstrings take for granted."""

import pytest


@pytest.fixture(autouse=True)
def demo_results(request, doctest_namespace, tmp_path_factory):
    """`results` is a results folder in which the demo has run as far as its kernels."""
    if isinstance(request.node, pytest.DoctestItem) and request.node.name.endswith("open_study.open_study"):
        from running import run_study

        from paintrace.pipeline.demo import demo_file, demo_study

        results = doctest_namespace["results"] = tmp_path_factory.mktemp("results")
        run_study(demo_file(), results, {"dataset": {"path": demo_study(results, {}).dataset.path}}, until="kernel")
