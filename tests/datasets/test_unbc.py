import pytest

from paintrace.datasets import list_dataset
from paintrace.study.data import Dataset

SEQUENCES = {"jh043t1afaff": "043-jh043", "jh043t2afunaff": "043-jh043", "jh123t1aeaff": "123-jh123"}


@pytest.fixture
def archive(write, tmp_path):
    def dataset(landmarks_folder="AAM_landmarks", **keys):
        for score, (sequence, subject) in enumerate(SEQUENCES.items()):
            write(f"{landmarks_folder}/{subject}/{sequence}/{sequence}001_aam.txt")
            write(f"{landmarks_folder}/{subject}/.DS_Store")
            write(f"Sequence_Labels/VAS/{subject}/{sequence}.txt", f"   {score + 7}.0000000e+00\r\n")
            write(f"Sequence_Labels/VAS/{subject}/._{sequence}.txt")
            write(f"Sequence_Labels/OPR/{subject}/{sequence}.txt", f"{score}.0000000e+000\n")
        write(f"{landmarks_folder}/__MACOSX/043-jh043/x")
        return Dataset(kind="unbc", path=str(tmp_path), **keys)

    return dataset


@pytest.mark.parametrize("folder", ["AAM_landmarks", "AAM_landmarks/AAM_landmarks"])
def test_tree(archive, tmp_path, folder):
    listing = list_dataset(archive(folder))
    assert {sample.sequence: sample.subject for sample in listing.samples} == SEQUENCES
    assert listing.samples[0].sources == (str(tmp_path / folder / "043-jh043" / "jh043t1afaff"),)
    assert (list(listing.labels.values()), listing.scale, listing.label_name) == ([7, 8, 9], (0, 10), "VAS")
    columns = {name: list(values.values()) for name, values in listing.columns.items()}
    assert columns == {"affected": ["yes", "no", "yes"], "opr": ["0", "1", "2"]}


def test_opi_means_opr(archive):
    listing = list_dataset(archive(label="opi"))
    assert (list(listing.labels.values()), listing.scale, listing.label_name) == ([0, 1, 2], (0, 5), "OPR")


def test_openpose_files_follow_the_aam_folder(archive, write, tmp_path):
    zips = [write(f"{{op}}/{subject}/{sequence}.zip") for sequence, subject in SEQUENCES.items()]
    listing = list_dataset(archive(landmarks=f"{tmp_path}/{{op}}/{{subject}}/{{sequence}}.zip"))
    assert [sample.sources[1] for sample in listing.samples] == zips


def test_problems_in_either_tree(archive, write, refusal):
    dataset = archive()
    write("Sequence_Labels/VAS/043-jh043/jh043t1afaff.txt", "2.5e+00")
    write("Sequence_Labels/VAS/043-jh043/jh043t2afunaff.txt", "1.1e+01")
    write("Sequence_Labels/VAS/123-jh123/jh123t2aiaff.txt", "1.0e+00")
    write("AAM_landmarks/123-jh123/jh123t2aaaff/jh123t2aaaff001_aam.txt")
    message = refusal(dataset)
    for expected in ("4 problems", "one whole number", "is 11", "t2aiaff does not", "t2aaaff.txt does not"):
        assert expected in message


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"label": "PSPI"}, "use VAS, OPR, AFF or SEN"),
        ({"label": "SEN"}, "SEN is missing"),
        ({"landmarks": "/openpose"}, "lacks {sequence}"),
    ],
)
def test_bad_keys(archive, refusal, keys, message):
    assert message in refusal(archive(**keys))


@pytest.mark.parametrize("folder", ["Images", "Images/Images"])
def test_its_images_serve_if_they_are_alone_or_named(archive, tmp_path, folder):
    sources = (str(tmp_path / folder / "043-jh043" / "jh043t1afaff"),)
    assert list_dataset(archive(folder)).samples[0].sources == sources
    assert "AAM_landmarks" in list_dataset(archive()).samples[0].sources[0]
    assert list_dataset(Dataset(kind="unbc", path=str(tmp_path / "Images"))).samples[0].sources == sources
