import pytest

from paintrace.datasets import list_dataset
from paintrace.study.data import Dataset

TAKE = "2_1_4_2019-08-04_03-04-13"
OTHER = "10_3_1_2019-09-01_10-00-00"


@pytest.fixture
def scored(write, tmp_path):
    def dataset(*lines, **keys):
        scores = write("scores.csv", "\n".join(["Patient,Collection,Rating,Pain,Age,Reference", *lines]))
        return Dataset(**{"kind": "lee", "path": str(tmp_path / "data"), "scores": scores} | keys)

    return dataset


def test_raw_layout(scored, write, tmp_path):
    write(f"data/p2/1/4/{TAKE}.json")
    write(f"data/p2/1/4/{TAKE}_face_0.json")
    write(f"data/pose/p2/1/4/{TAKE}/{TAKE}_000000000000.json")
    write(f"data/p10/3/1/{OTHER}.json")
    listing = list_dataset(scored("10,3,1,,50,yes", "p02,1,4.0,7,47", "2,1,5,,47"))
    first, second = listing.samples
    assert (first.subject, first.sequence, second.subject) == ("p2", "2_1_4", "p10")
    assert first.sources == (f"{tmp_path}/data/p2/1/4", f"{tmp_path}/data/pose/p2/1/4/{TAKE}")
    assert (listing.labels, listing.references, listing.scale) == ({"2_1_4": 7}, ["10_3_1"], (0, 10))
    columns = {name: values["2_1_4"] for name, values in listing.columns.items()}
    assert columns == {"collection": "1", "action": "4", "age": "47"}


@pytest.mark.parametrize("folder", ["data/p2", "data/2", "data/stage/p2"])
def test_stage_layout(scored, write, folder):
    files = [write(f"{folder}/{TAKE}-{part}") for part in ("face.zip.gpg", "pose.zip", "clip.json")]
    write(f"{folder}/{TAKE}-pose.zip.gpg")
    (sample,) = list_dataset(scored("2,1,4,7")).samples
    assert list(sample.sources) == files
    assert sample.encrypted


@pytest.mark.parametrize("folder", ["stage/p2", "p2/1/4"])
def test_raw_files_take_the_staged_trim(scored, write, tmp_path, folder):
    write(f"data/p2/1/4/{TAKE}.json")
    write(f"data/stage/p2/{TAKE}-face.zip.gpg")
    trim = write(f"data/{folder}/{TAKE}-clip.json")
    assert list_dataset(scored("2,1,4,7")).samples[0].sources == (f"{tmp_path}/data/p2/1/4", trim)


def test_keys_must_pair_off(scored, write, refusal):
    for take in (TAKE, "2_1_4_2019-08-04_03-09-00", OTHER):
        write(f"data/p/{take}-face.zip")
    message = refusal(scored("2,1,4,7", "2,1,4,6", "3,1,1,2", "x,1,1,2"))
    for expected in (
        "5 problems",
        "recorded more than once",
        "line 3: the patient, collection and rating of 2_1_4 are repeated",
        "line 4: no recording was found for patient 3",
        "no line has the patient, collection and rating of 10_3_1",
        "line 5: `patient` is 'x'",
    ):
        assert expected in message


@pytest.mark.parametrize(
    ("keys", "message"), [({"label": "Rating"}, "not a pain score"), ({"scores": None}, "scores` is missing")]
)
def test_bad_keys(scored, write, refusal, keys, message):
    write(f"data/p2/{TAKE}-face.zip")
    assert message in refusal(scored("2,1,4,7", **keys))


def test_a_recording_without_a_score_is_left_out(write, tmp_path):
    for take in (TAKE, OTHER):
        write(f"data/p/{take}-face.zip")
    scores = write("scores.csv", "ID,collection,rating,pain\n2,1,4,7\n10,3,1,NA\n10,3,2,NA")
    listing = list_dataset(Dataset(kind="lee", path=str(tmp_path / "data"), scores=scores, columns={"patient": "ID"}))
    assert (listing.labels, [sample.sequence for sample in listing.unrated]) == ({"2_1_4": 7}, ["10_3_1"])
