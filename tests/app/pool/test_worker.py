import multiprocessing
import threading

import numpy as np

from app.pool.worker import receive_value, send_value


def test_arrays_of_every_size_and_order_arrive_equal_and_can_be_written():
    table = np.arange(60_000.0).reshape(200, 300)
    sent = {"large": table, "turned": table.T, "gaps": table[::2, ::3], "small": table[0, :5]}
    ours, theirs = multiprocessing.Pipe()
    sender = threading.Thread(target=lambda: [send_value(ours, each) for each in (sent, None)])
    sender.start()
    arrived, following = receive_value(theirs), receive_value(theirs)
    sender.join()
    assert following is None
    assert all(np.array_equal(arrived[name], sent[name]) for name in sent)
    assert all(array.flags.writeable for array in arrived.values())
