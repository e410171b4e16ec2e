"""The flow of recordings, the participants, and what was missing."""

import pandas as pd
import pytest
from reporting import Page


def test_the_flow_counts_every_listed_recording_once(ward):
    flow = pd.read_csv(ward / "tables/flow.csv").set_index(["dataset", "step"])
    own = flow.loc["Development data"]
    assert own.recordings.to_dict() == {"listed": 124, "unrated": 3, "excluded": 2, "failed": 0, "scored": 119}
    assert (own.subjects["listed"], own.subjects["scored"]) == (62, 60)
    assert flow.recordings["External data", "scored"] == 12
    text = Page(ward).text
    assert "leaving 3 without a rating and 2 excluded by the study. That left 2 subjects with no scored" in text


def test_it_says_when_nothing_was_left_out(biovid):
    assert "Nothing was left out: all 60 recordings of 6 subjects that were listed were scored." in Page(biovid).text


def test_participants_follow_from_the_sheet(ward):
    scored = pd.read_csv(ward / "quality.csv").query("status == 'used' and not external").sequence
    sheet = pd.read_csv(ward.parents[1] / "samples.csv").set_index("sequence").loc[scored]
    table = pd.read_csv(ward / "tables/participants.csv").query("dataset == 'Development data'").set_index("name")
    ages = sheet.groupby("subject").age.first()
    assert (table.of["age"], table.missing["age"]) == ("subjects", ages.isna().sum())
    assert table["mean"]["age"] == pytest.approx(ages.mean())
    assert table["sd"]["pain, 0 to 10"] == pytest.approx(sheet.pain.std())
    assert table["count"]["visit: First"] == (sheet.visit == "First").sum()
    assert f"Covariates were missing: “age” for {sheet.age.isna().sum()} of 131 scored recordings." in Page(ward).text
