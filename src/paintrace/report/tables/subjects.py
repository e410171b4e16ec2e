"""Each subject's error."""

import pandas as pd

from paintrace.evaluation.keys import Row
from paintrace.report.phrases import counted, number, sentence_case
from paintrace.report.results import Results
from paintrace.report.tables.common import RECORDINGS
from paintrace.report.tables.table import IDENTITY, Column, Table
from paintrace.report.wording import name_in_sentence, protocol_name


def leader_and_control(results: Results) -> tuple[Row, Row]:
    """Under the first protocol: the first method that estimates the label, and the best control without the face."""
    protocol = results.protocols[0]
    return results.estimates(protocol)[0], results.best_control(protocol, uses_face=False)


def errors_by_subject(results: Results) -> pd.DataFrame:
    """A row for each subject, from the leader's least error to its greatest."""
    leader, control = (results.predictions(row) for row in leader_and_control(results))
    leader = leader.assign(bias=leader["prediction"] - leader["label"])
    errors = leader.groupby("subject").agg(
        recordings=("sequence", "nunique"), label=("label", "mean"), mae=("error", "mean"), bias=("bias", "mean")
    )
    errors["control_mae"] = control.groupby("subject")["error"].mean()
    return errors.sort_values("mae", kind="stable")


def worst_subject(results: Results, errors: pd.DataFrame) -> str:
    (leader, control), worst = leader_and_control(results), errors.iloc[-1]
    helped = int((errors["mae"] < errors["control_mae"]).sum())
    return (
        f"{sentence_case(name_in_sentence(leader))} does worst on subject {worst.name}, with an MAE of "
        f"{number(worst['mae'], results.style)} points over {counted(int(worst['recordings']), 'recording')}. "
        f"It has less error than {name_in_sentence(control)} for {helped} of {counted(len(errors), 'subject')}."
    )


def subjects(results: Results) -> Table:
    errors, (leader, control) = errors_by_subject(results), leader_and_control(results)
    rows = [leader | row for row in errors[::-1].reset_index().to_dict("records")]
    columns = [*IDENTITY, Column("subject", "Subject"), RECORDINGS, Column("label", "Mean label", results.style)]
    columns += [Column("mae", "MAE", results.style), Column("bias", "Bias", results.style)]
    columns.append(Column("control_mae", "MAE of the control", results.style))
    note = (
        f"MAE and bias are those of {name_in_sentence(leader)}, in {results.unit}, beside {name_in_sentence(control)}. "
        "Bias is the mean of prediction less label."
    )
    return Table(f"Each subject's error, {protocol_name(leader['protocol'])}", columns, rows, [note], folded=True)
