"""docs/architecture.md is true."""

import os
import re
import shutil
import subprocess
import sys

from running import sheet_rows, write_study

from paintrace.files.csv_files import read_csv
from paintrace.pipeline.stages import STAGES
from paintrace.shipped import shipped
from paintrace.simulate import simulate_cohort

PAGE = shipped("docs/architecture.md").read_text()
PACKAGE = shipped("src/paintrace")


def test_it_lists_every_folder_and_no_other():
    files = [path for path in PACKAGE.rglob("*.*") if "__pycache__" not in path.parts]
    folders = {f"{path.parent.relative_to(PACKAGE)}/" for path in files if path.parent != PACKAGE}
    table = PAGE[PAGE.index("| In src/paintrace") : PAGE.index("| At the root")]
    assert {
        name for cell in re.findall(r"^\| (\S+/(?:, \S+/)*) \|", table, re.MULTILINE) for name in cell.split(", ")
    } == folders
    assert {path.name for path in PACKAGE.glob("*.py")} == {"__init__.py", "__main__.py", "errors.py"}


def test_every_stage_has_a_rule_a_script_and_a_place_on_the_page():
    text = "".join(path.read_text() for path in shipped("workflow/rules").glob("*.smk"))
    rules = dict(re.findall(r'^rule (\w+):.*?"\.\./scripts/(\w+)\.py"', text, re.MULTILINE | re.DOTALL))
    assert rules == {name: name for name in [*STAGES, "start", "finish"]}
    assert all(re.search(rf"\b{name}\b", PAGE) for name in rules)
    for stage in STAGES.values():
        assert all(f'"<results>/{path.replace("{study}", "<study>")}"' in text for path in stage.outputs.values())


def test_only_the_adapter_imports_snakemake():
    importing = [path for path in PACKAGE.rglob("*.py") if re.search(r"(from|import) snakemake\b", path.read_text())]
    assert importing == [PACKAGE / "pipeline/adapter.py"]


def test_the_recipe_adds_a_method(tmp_path):
    copy = tmp_path / "checkout"
    for name in ("src", "workflow"):
        shutil.copytree(shipped(name), copy / name)
    for path, source in re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        (copy / path).parent.mkdir(exist_ok=True)
        (copy / path).write_text(source)
        (copy / path).with_name("__init__.py").touch()
    catalogue = copy / "src/paintrace/methods/catalogue.py"
    listed = catalogue.read_text().replace("for entry in (", "for entry in (NEIGHBOURS, ")
    catalogue.write_text("from paintrace.methods.neighbours.entry import NEIGHBOURS\n" + listed)

    rows = sheet_rows(tmp_path, simulate_cohort(subjects=5, sequences=3, frames=30))
    write_study(tmp_path, rows, methods="Neighbours", neighbours={"k": [2, 3]})
    variables = os.environ | {"PYTHONPATH": os.pathsep.join([str(copy / "src"), str(shipped("tests"))])}
    command = "import running; running.run_study('study.yaml', 'results')"
    subprocess.run([sys.executable, "-c", command], cwd=tmp_path, env=variables, check=True)

    choices = read_csv(tmp_path / "results/test/choices.csv").query("method == 'neighbours'")
    assert len(choices) == 5 and set(choices["value"].astype(float)) <= {2, 3}
    assert "Nearest neighbours" in (tmp_path / "results/test/report.html").read_text()
