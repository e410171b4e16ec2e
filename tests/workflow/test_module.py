"""Another workflow imports ours."""

import csv

import pytest
import yaml
from cluster.driving import SNAKEFILE, command, run, stamps, tiny_study

IMPORTER = """
module pain:
    snakefile: {snakefile!r}
    config: {config!r}
    {placement}

use rule * from pain as pain_*

onstart:
    print("the importer starts")

rule count:
    input: "{results}/tiny/quality.csv"
    output: "count.txt"
    shell: "wc -l < {{input}} > {{output}}"
"""


@pytest.mark.parametrize(
    ("inline", "placement", "results"),
    [(False, 'prefix: "pain"', "pain/results"), (True, 'pathvars: results="moved"', "moved")],
)
def test_an_importer_moves_the_outputs_and_builds_on_them(tmp_path, inline, placement, results):
    study = tiny_study(tmp_path)
    config = yaml.safe_load(study.read_text()) if inline else {"study": "study.yaml"}
    text = IMPORTER.format(snakefile=str(SNAKEFILE), config=config, placement=placement, results=results)
    (tmp_path / "Snakefile").write_text(text)

    assert "the importer starts" in run(command(None, "-c", 2, target="count", snakefile="Snakefile"), tmp_path)
    assert int((tmp_path / "count.txt").read_text()) == 1 + 4 * 3
    planned = run(command(None, "--dry-run", target="pain_all", snakefile="Snakefile"), tmp_path)
    assert f"{results}/tiny/predictions.csv" in planned
    assert "rule pain_read:" not in planned
    assert not (tmp_path / "results").exists()


def test_a_module_keeps_and_tidies_results_too(tmp_path):
    study = tiny_study(tmp_path, subjects=5, methods=[])
    text = IMPORTER.format(snakefile=str(SNAKEFILE), config={"study": "study.yaml"}, placement="", results="results")
    (tmp_path / "Snakefile").write_text(text)
    run(command(None, "-c", 2, target="count", snakefile="Snakefile"), tmp_path)
    with (tmp_path / "results/tiny/quality.csv").open() as file:
        removed = next(csv.DictReader(file))["subject"]
    (face,) = tmp_path.glob(f"results/_shared/recordings/{removed}.*")
    others = stamps(tmp_path, "results/_shared/recordings/*")

    settings = yaml.safe_load(study.read_text())
    study.write_text(yaml.safe_dump(settings | {"dataset": settings["dataset"] | {"exclude": [removed]}}))
    output = run(command(None, "-c", 2, target="pain_all", snakefile="Snakefile"), tmp_path)
    assert "Moved the outdated results to results/tiny/previous" in output
    assert not (tmp_path / "results/tiny/previous").exists()
    del others[face]
    assert stamps(tmp_path, "results/_shared/recordings/*") == others
