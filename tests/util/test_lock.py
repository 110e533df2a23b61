import threading

import pytest

from thinkact.util.lock import locked


def test_a_held_lock_is_refused_or_waited_for(tmp_path, caplog):
    path, order, waiting = tmp_path / "new" / "a.lock", [], threading.Event()
    caplog.handler.addFilter(lambda record: waiting.set() or True)

    def second():
        with locked(path, notice="Waiting for the first."):
            order.append("second")

    with locked(path):
        with pytest.raises(KeyError), locked(path, busy=KeyError()):
            order.append("refused")
        (thread := threading.Thread(target=second)).start()
        assert waiting.wait(30)
        order.append("first")
    thread.join()
    assert (order, caplog.messages) == (["first", "second"], ["Waiting for the first."])
