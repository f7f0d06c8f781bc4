"""No notice is hidden by the next."""

import pytest

from asciicam.ui import messages


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(messages, "monotonic", lambda: now[0])
    return now


def watched(board, clock):
    """What is on show each second, until there is nothing."""
    seen = []
    while text := board.current:
        seen.append(text)
        clock[0] += 1
    return "".join(seen)


def test_each_has_its_turn_however_long_the_viewer_takes_to_start(clock):
    board = messages.Messages()
    for text in "abab":
        board.say(text)
    clock[0] += 60
    assert watched(board, clock) == "aaabbbbb"


def test_a_key_clears_one_away_and_is_answered_at_once(clock):
    board = messages.Messages()
    board.say("a")
    board.say("b")
    assert board.current == "a"
    for answer in "123":
        with board.answering():
            board.say(answer)
        assert board.current == answer
    assert watched(board, clock) == "333bbbbb"
