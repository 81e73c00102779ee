from bot.concurrency.pace import PER_SECOND, REST, Pace


class Time:
    second = 1000

    def __call__(self):
        return self.second


def send_for_ten_minutes(servers, *, refused):
    """Gives how many requests each second had."""
    time, counts = Time(), []
    pace = Pace(time)
    for time.second in range(1000, 1600):
        counts.append(0)
        while pace.has_room() and (ready := pace.in_turn(servers)):
            pace.count(ready[0])
            counts[-1] += 1
            if refused:
                pace.failed(ready[0], refused=True)
    return counts


def test_it_stays_under_discords_limit_for_a_second():
    assert set(send_for_ten_minutes([1, 2], refused=False)) == {PER_SECOND} != {50}
    assert PER_SECOND < 50 / 2  # An edit may have to be repeated.


def test_it_stays_far_under_the_ban_however_many_servers_refuse():
    assert 1000 < sum(send_for_ten_minutes(list(range(500)), refused=True)) <= 2100


def test_one_refusing_server_cannot_use_up_the_allowance():
    assert sum(send_for_ten_minutes([1], refused=True)) == 600 / REST


def test_whoever_has_had_least_goes_first():
    pace = Pace(Time())
    assert pace.has_room()
    pace.count(1)
    assert pace.in_turn([1, 2]) == [2, 1]
