"""Whole games under cshogi's own host."""

import pytest
from cshogi import cli

QUIET = {"USI_Hash": 32}
COMMENTED = QUIET | {"Commentary": "en", "CommentTree": "true", "Saliency": "gradient"}


@pytest.mark.parametrize("clock", [{"byoyomi": 40}, {"time": 500, "inc": 40}])
def test_a_game_is_played_to_its_end(program, clock, tmp_path):
    cli.main(program, program, QUIET, COMMENTED, csa=str(tmp_path), **clock)
    record = next(tmp_path.glob("*.csa")).read_text()
    assert record.count("\n+") > 15 and "ILLEGAL" not in record
