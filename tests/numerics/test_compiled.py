import os
import subprocess
import sys

import pytest
from cluster.driving import in_own_mounts, on_small_disk, run, stamps

MODULES = {
    "helper.py": "from paintrace.numerics.compiled import inlined\n@inlined\ndef factor(): return 2\n",
    "entry.py": """
from helper import factor
from paintrace.numerics.compiled import compiled
@compiled
def total(values): return factor() * values.sum()
""",
    "job.py": """
import sys, numpy as np
from numba.core.caching import IndexDataCacheFile
from entry import total

if "together" in sys.argv:  # wait with the index read and not yet written: the worst moment for another job to save
    save = IndexDataCacheFile._save_index
    def save_later(self, overloads):
        if overloads:
            print("saving", flush=True)
            input()
        save(self, overloads)
    IndexDataCacheFile._save_index = save_later
print(int(total(np.arange(4, dtype=sys.argv[1]))), "loaded" if total.stats.cache_hits else "compiled")
""",
}


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    for name in ("source", "cache"):
        (tmp_path / name).mkdir()
    for name, text in MODULES.items():
        (tmp_path / "source" / name).write_text(text)
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


def job(*arguments):
    return [sys.executable, "-B", os.path.abspath("source/job.py"), *(arguments or ["f8"])]  # noqa: PTH100


def test_jobs_that_save_at_the_same_moment_each_keep_their_own_code():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    jobs = [subprocess.Popen(job(kind, "together"), **pipes) for kind in ("f8", "i2")]
    assert [each.stdout.readline() for each in jobs] == ["saving\n"] * 2
    assert [each.communicate("\n")[0] for each in jobs] == ["12 compiled\n"] * 2
    assert [run(job(kind), ".") for kind in ("f8", "i2")] == ["12 loaded\n"] * 2


def test_cpu_types_share_a_cache_folder_but_no_code():
    older = os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    outputs = [run(job(), ".", env=env) for env in (None, older, None)]
    assert outputs == ["12 compiled\n", "12 compiled\n", "12 loaded\n"]


def test_the_cache_mends_damage_and_follows_an_edited_helper(tmp_path):
    run(job(), ".")
    for path in stamps(tmp_path / "cache"):
        path.write_bytes(path.read_bytes()[:20])
    assert [run(job(), ".") for _ in range(2)] == ["12 compiled\n", "12 loaded\n"]
    (tmp_path / "source/helper.py").write_text(MODULES["helper.py"].replace("2", "3"))
    assert run(job(), ".") == "18 compiled\n"


def test_a_full_cache_disk_costs_only_time(tmp_path):
    assert run(on_small_disk(job(), tmp_path / "cache", "4k"), ".") == "12 compiled\n"


def test_a_read_only_install_uses_a_read_only_cache_and_compiles_what_it_lacks(tmp_path):
    run(job(), ".")
    script = 'mount --bind -o ro "$1" "$1"; shift; "$@" f8; "$@" i2'
    assert run(in_own_mounts(script, tmp_path, *job()[:-1]), ".") == "12 loaded\n12 compiled\n"
