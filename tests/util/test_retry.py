from unittest.mock import Mock

import pytest

from thinkact.util.retry import retry, time_limit


def test_it_tries_again_and_shows_only_a_long_wait(pauses, caplog):
    call = Mock(side_effect=[OSError("Busy"), OSError("Still busy"), "done"])
    assert retry(call, lambda error, tries: 2 * tries) == "done"
    assert (pauses, caplog.messages) == ([2, 4], ["Still busy. Waiting 4 seconds."])


def test_it_gives_up_when_told_to_or_when_the_time_would_run_out(pauses):
    with pytest.raises(KeyError):
        retry(Mock(side_effect=KeyError), lambda error, tries: None)
    with time_limit(25), time_limit(None), pytest.raises(OSError, match="Busy"):
        retry(Mock(side_effect=OSError("Busy")), lambda error, tries: 10)
    assert pauses == [10, 10]


def test_ctrl_c_is_not_tried_again(pauses):
    with pytest.raises(KeyboardInterrupt):
        retry(Mock(side_effect=[KeyboardInterrupt, "done"]), lambda error, tries: 1)
