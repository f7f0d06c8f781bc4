"""When a network is worth running again: at once for a great change, soon for a slight one, and never for noise."""

NOISE = 7  # levels, in a picture that is shrunk until each pixel is the mean of many
PATIENCE = 1.6  # levels times seconds
LONGEST_WAIT = 0.09  # seconds, which is less than a blink


def is_due(change: float, waited: float) -> bool:
    """`change` is the most that any pixel has changed since it last ran, `waited` seconds ago."""
    return change > NOISE and (waited > LONGEST_WAIT or (change - NOISE) * waited > PATIENCE)
