"""A short run of soak.py."""

import soak


def test_random_cells_and_interrupts_leave_nothing_stale(isarek, device):
    # Drivers take far longer to compile a kernel.
    count = 300 if device in ("native", "interpreter") else 60
    with soak.Session(isarek.path, [device, "interpreter"], seed=0) as session:
        session.run_random_cells(count)
        session.run(soak.ENDLESS[0], is_interrupted=True)
        session.run(soak.ENDLESS[1], is_interrupted=True)
        session.run_random_cells(20)
    assert session.outcomes["fresh"] > 1 and session.outcomes["Interrupted"] >= 2
