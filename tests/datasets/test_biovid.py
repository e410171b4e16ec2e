import pytest

from paintrace.datasets import list_dataset
from paintrace.study.data import Dataset

HEADER = "subject_id\tsubject_name\tclass_id\tclass_name\tsample_id\tsample_name"
CLIPS = [("071309_w_21", 0, "071309_w_21-BL1-081"), ("082414_m_64", 4, "082414_m_64-PA4-007")]


@pytest.fixture
def part_a(write, tmp_path):
    def dataset(clips=CLIPS, path="PartA", **keys):
        lines = [f"1\t{subject}\t{level}\tX\t1\t{name}" for subject, level, name in clips]
        write("PartA/starting_point/samples.csv", "\n".join([HEADER, *lines]))
        for subject, _, name in clips:
            write(f"points/{subject}/{name}.csv")
        keys = {"landmarks": f"{tmp_path}/points/{{subject}}/{{sequence}}.csv"} | keys
        return Dataset(kind="biovid", path=str(tmp_path / path), **keys)

    return dataset


@pytest.mark.parametrize("path", [".", "PartA", "PartA/starting_point/samples.csv"])
def test_samples(part_a, tmp_path, path):
    listing = list_dataset(part_a(path=path))
    assert listing.labels == {name: level for _, level, name in CLIPS}
    assert listing.scale == (0, 4)
    assert listing.samples[0].sources == (f"{tmp_path}/points/071309_w_21/071309_w_21-BL1-081.csv",)
    columns = {name: list(values.values()) for name, values in listing.columns.items()}
    assert columns == {"sex": ["w", "m"], "age": ["21", "64"]}


def test_low_responders(part_a):
    listing = list_dataset(part_a(exclude_low_responders=True))
    assert [sample.subject for sample in listing.samples + listing.excluded] == ["071309_w_21", "082414_m_64"]
    assert len(listing.excluded) == 1


def test_landmarks_are_needed(part_a, refusal):
    assert "`dataset.landmarks` is missing" in refusal(part_a(landmarks=None))


def test_a_name_is_never_a_pattern(part_a, tmp_path):
    (sample,) = list_dataset(part_a([("{sequence}", 1, "a [*] {subject}")])).samples
    assert sample.sources == (f"{tmp_path}/points/{{sequence}}/a [*] {{subject}}.csv",)


@pytest.mark.parametrize(("subject", "name"), [("..", "a"), ("s", "../a"), ("s", "..\\a")])
def test_a_name_escapes_no_folder(part_a, refusal, write, subject, name):
    write("points/other")
    assert "cannot be a file's name" in refusal(part_a([(subject, 1, name)]))


@pytest.mark.parametrize("label", ["Class_ID", "class id"])
def test_its_own_label_has_one_spelling(part_a, label):
    dataset = part_a(label=label)
    assert dataset == part_a(label="class_id")
    assert list_dataset(dataset).scale == (0, 4)


@pytest.mark.parametrize("folder", ["video", "video/video"])
def test_its_videos_serve_without_landmarks(part_a, write, folder):
    videos = [(write(f"PartA/{folder}/{subject}/{name}.mp4"),) for subject, _, name in CLIPS]
    assert [sample.sources for sample in list_dataset(part_a(landmarks=None)).samples] == videos
