from pathlib import Path

import pytest

from paintrace import InputError
from paintrace.study.loading import load_study
from paintrace.study.reference import reference

CONFIG = Path(__file__).parents[2] / "config"
DATASET = "dataset: {path: samples.csv, label: pain, scale: [0, 10]}\n"


def load(folder, text, encoding="utf-8"):
    (folder / "my study.yaml").write_text(text, encoding)
    return load_study([folder / "my study.yaml"])


def test_what_yaml_would_misread(tmp_path):
    study = load(
        tmp_path,
        "name: 007\ndataset: {path: 'data\\s.csv', label: no, exclude: [007, NA, 1e2]}\nfeatures: 2D\n"
        "Protocols: LOSO\ngram_gak: {lambda: [None, ~, 1e2], sigma: [1e-2, .5], c: 3, paper_setting: Yes}",
    )
    assert (study.name, study.dataset.label, study.dataset.exclude) == ("007", "no", ["007", "NA", "1e2"])
    assert (study.features, study.protocols) == (["2d"], ["loso"])
    assert (study.gram_gak.smoothings, study.gram_gak.sigma, study.gram_gak.C) == ([None, None, 100], [0.01, 0.5], [3])
    assert study.gram_gak.paper_setting is True
    assert study.dataset.path == str(tmp_path / "data" / "s.csv")


@pytest.mark.parametrize(("text", "scale"), [("[-3, +3]", (-3, 3)), ("[-.5, .5]", (-0.5, 0.5)), ("[0., 1.]", (0, 1))])
def test_numbers_as_people_write_them(tmp_path, text, scale):
    assert load(tmp_path, DATASET.replace("[0, 10]", text)).dataset.scale == scale


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, encoding):
    assert load(tmp_path, DATASET.replace("\n", "\r\n"), encoding) == load(tmp_path, DATASET)


def test_each_path_is_relative_to_its_own_file(tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "a.yaml").write_text("dataset: {kind: lee, path: data}")
    (tmp_path / "b" / "b.yaml").write_text("dataset: {scores: scores.csv}\nseed: 1")
    study = load_study([tmp_path / "a.yaml", tmp_path / "b" / "b.yaml"], {"seed": 2})
    assert (study.dataset.path, study.dataset.scores) == (str(tmp_path / "data"), str(tmp_path / "b" / "scores.csv"))
    assert (study.name, study.seed, study.dataset.reading.fps) == ("a", 2, 60)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DATASET + "protocol: loso", "unknown key `protocol`. Did you mean `protocols`"),
        (DATASET + "gram_gak: {sigmas: 1}", "unknown key `gram_gak.sigmas`"),
        (DATASET + "seed: 1\nseed: 2", "given twice"),
        (DATASET + "calibration: person", "one of: none, reference, subject"),
        (DATASET + "gram_gak: {sigma: wide}", "gram_gak.sigma"),
        (DATASET + "gram_gak: {sampling: 0.4}", "every n-th frame"),
        (DATASET + "gram_gak: {sigma: nan}", "gram_gak.sigma"),
        (DATASET.replace("10]", "ten]"), "dataset.scale"),
        (DATASET + "gram_gak: 3", "indented"),
        (DATASET + "methods: [svm]", "unknown method"),
        (DATASET + "protocols: [1-fold]", "unknown protocol"),
        (DATASET + "name: ../up", "becomes a folder"),
        (DATASET + "regions: {product: [1, 2]}", "cannot name a region"),
        ("dataset:\n\tpath: x", "not valid YAML"),
        ("name: x", "dataset"),
        ("", "key: value"),
    ],
)
def test_mistakes_are_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause) as error:
        load(tmp_path, text)
    assert "my study.yaml" in str(error.value)


@pytest.mark.parametrize("name", ["unbc", "biovid", "lee"])
def test_the_shipped_studies_load(name):
    study = load_study([CONFIG / f"{name}.yaml"])
    assert (study.name, study.dataset.kind, len(study.protocols)) == (name, name, 2)


def test_the_reference_is_current():
    assert (CONFIG / "README.md").read_text(encoding="utf-8") == reference()
