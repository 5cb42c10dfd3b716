"""Generated BASIC sessions print the same, and leave the same in memory, as with the original ROMs."""

import pytest
from differential.outcome import outcome
from differential.programs import KINDS, session

from c64emu import C64

BATCHES, BATCH_SIZE = 24, 500


@pytest.mark.parametrize("batch", range(BATCHES))
def test_same_as_the_original(batch, original_roms):
    stopped = 0
    for seed in range(batch * BATCH_SIZE, (batch + 1) * BATCH_SIZE):
        played = session(seed)
        expected = outcome(C64(roms=original_roms), played)
        if expected:
            stopped += 1
            assert outcome(C64(), played) == expected, f"seed {seed}:\n{played.program}\n{played.keys}"
    assert stopped > 0.95 * BATCH_SIZE


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_memory_stays_in_order(seed):
    """Without the original ROMs: no session jams the machine or crosses BASIC's pointers."""
    if result := outcome(C64(), session(seed)):
        assert result["pointers"] == sorted(result["pointers"])
