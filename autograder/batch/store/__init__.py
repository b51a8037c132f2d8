"""Loads what earlier runs left in a class's folder, whichever version made them."""

import json

import msgspec

from autograder import StaffError
from autograder.batch.common.out_folder import UNFINISHED, stored_result
from autograder.batch.common.rows import Mark
from autograder.batch.store.older import bring_to_format_2, state_from_gradebook, todays_mark
from autograder.batch.store.state import CLASS, State
from autograder.outputs import OutputFolder


def load_state(out: OutputFolder) -> State:
    path = out.folder / CLASS
    if not path.exists():
        return state_from_gradebook(out.folder)
    try:
        state = msgspec.convert(json.loads(path.read_bytes()), State)
    except (ValueError, msgspec.ValidationError) as error:
        raise StaffError(
            f"{path} is damaged, or from a later version ({error}). Restore it, or delete it to go "
            "on from gradebook.csv, without the earlier marks"
        ) from None
    if state.format == 1:
        bring_to_format_2(state, out)
    is_unfinished = (out.folder / UNFINISHED).exists()  # then a result may be newer than the state
    for row in (row for row in state.rows if not row.mark.error):
        result = stored_result(out, row.name) if is_unfinished else {}
        newer = result.get("extra_data", {}).get("mark")
        row.mark = todays_mark(msgspec.convert(newer, Mark) if newer else row.mark)
    return state
