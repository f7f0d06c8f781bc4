import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam import Renderer
from asciicam.image import ArrayImage
from asciicam.people.expression import SCALES, Brows, Expression, Eyes, Mouth, Smile
from asciicam.render.subject import Subject
from asciicam.render.temporal.following import Follower
from asciicam.render.viewport import Viewport
from tests.support.person import CHIN, FOREHEAD, MOUTH, RATE, person, room, where

PICTURE = 640, 480
BOX = Renderer(80, max_rows=22, color="none", follow=True)


def found(picture, renderer=BOX):
    return Subject().find(ArrayImage(picture), None, renderer, renderer.viewport)


@pytest.fixture(scope="module")
def people(networks):
    return found(person())[0]


def moved(face, x=320, y=200, scale=1.0):
    return face._replace(points=(face.points - face.bounds.mean(axis=0)) * scale + (x, y))


def window(viewport, renderer=BOX):
    return np.reshape(viewport.framing(renderer, PICTURE).window, (2, 2)) * PICTURE


def holds(viewport, face):
    corner, far_corner = window(viewport)
    return (corner <= face.bounds[0]).all() and (face.bounds[1] <= far_corner).all()


def views(follower, faces, seconds):
    return [follower.follow(faces, Viewport(), 1 / RATE) for _ in range(round(seconds * RATE))]


def drawn(people, renderer=BOX, **grades):
    """With that expression."""
    [face] = people.faces
    face = face._replace(expression=face.expression._replace(**grades))
    viewport = Follower(renderer, PICTURE).follow([face], Viewport(), 0)
    return replace(renderer).render(person(), viewport=viewport, people=people._replace(faces=[face])).text


@pytest.mark.parametrize(("x", "scale"), [(320, 1.0), (120, 0.5), (540, 0.7)])
def test_a_face_gets_ten_rows_and_the_view_fills_the_box(networks, x, scale):
    _, viewport = found(person(x, scale=scale))
    (_, top), (_, bottom) = window(viewport)
    forehead, chin = ((where(point, x, scale)[1] - top) / (bottom - top) * 22 for point in (FOREHEAD, CHIN))
    assert viewport.framing(BOX, PICTURE).grid == (80, 22)
    assert forehead > 0 and forehead + 10 <= chin < 22


def test_two_people_are_both_in_view(networks):
    people, viewport = found(person(170, 450, scale=0.7))
    assert len(people.faces) == 2 and all(holds(viewport, face) for face in people.faces)


def test_with_nobody_there_nothing_changes(networks):
    assert replace(BOX).render(room()).text == replace(BOX, follow=False).render(room()).text


def test_a_large_grid_stands_further_back(people):
    large = replace(BOX, cols=240, max_rows=66)
    near, far = (window(Follower(box, PICTURE).follow(people.faces, Viewport(), 0), box) for box in (BOX, large))
    assert np.ptp(far[:, 1]) > 1.3 * np.ptp(near[:, 1])


def test_the_view_rests_glides_and_goes_home(people):
    [face] = people.faces
    follower = Follower(BOX, PICTURE)
    swaying = [views(follower, [moved(face, 320 + 15 * np.sin(n / 5))], 1 / RATE)[0] for n in range(90)]
    assert len(set(swaying)) == 1

    gliding = views(follower, [moved(face, 420)], 3)
    steps = np.diff([window(viewport)[0, 0] for viewport in gliding])
    assert steps.min() >= 0 and steps.max() < 10 and steps.sum() > 80 and gliding[-1] == gliding[-10]

    leaving = views(follower, [], 7)
    assert leaving[2 * RATE] == gliding[-1] and leaving[-1] == Viewport()


@given(st.integers(150, 400), st.integers(170, 300), st.floats(0.3, 1), st.booleans())
def test_the_view_holds_the_face_and_stays_inside_a_crop(people, x, y, scale, mirror):
    face = moved(people.faces[0], x, y, scale)
    home = Viewport((440, 300, 100 if mirror else 80, 90), mirror)
    viewport = Follower(BOX, PICTURE).follow([face], home, 0)
    limits = np.reshape(home.area(PICTURE), (2, 2)) * PICTURE
    assert np.allclose(window(viewport), window(viewport).clip(*limits))
    assert holds(viewport, face._replace(points=face.points.clip(limits[0] + 1, limits[1] - 1)))


def test_a_face_outside_the_crop_is_not_followed(networks):
    assert not found(person(480), replace(BOX, crop=(300, 480, 0, 0)))[0].faces


def test_a_dim_face_is_brightened_and_a_clear_one_is_not(people):
    dim = person() // 4
    painted = replace(BOX, style="painted", color="truecolor")
    assert people.gain == 1 and found(dim)[0].gain > 3
    plain = replace(painted, follow=False).render(dim, viewport=found(dim)[1])
    assert painted.render(dim).backgrounds[11, 35:45, :3].mean() > 1.5 * plain.backgrounds[11, 35:45, :3].mean()


def test_her_grin_is_read_and_drawn(people):
    expression = people.faces[0].expression
    assert (expression.eyes, expression.smile, expression.glasses, expression.beard) == (Eyes.OPEN, Smile.BROAD, 0, 0)
    text = drawn(people)
    assert re.search(r"\( *o *\) +\( *o *\)", text) and re.search(r"\\[ _]{5,}/", text)


def test_a_covered_mouth_is_not_drawn(networks):
    x, y = where(MOUTH).astype(int).tolist()
    covered = cv2.ellipse(person(), (x, y + 4), (38, 20), 0, 0, 360, (215, 175, 150), cv2.FILLED, cv2.LINE_AA)
    people, _ = found(covered)
    assert people.faces[0].expression.eyes_seen and not people.faces[0].expression.mouth_seen
    assert not re.search(r"\\[ _]{5,}/", drawn(people))


def test_each_expression_looks_different(people):
    plain = {"eyes": Eyes.OPEN, "brows": Brows.LEVEL, "smile": Smile.NONE, "mouth": Mouth.SHUT}
    changes = [{name: grade} for name, usual in plain.items() for grade in type(usual) if grade != usual]
    changes += [{}, {"glasses": 1}, {"beard": 1}, {"pout": 1}, {"yaw": 0}]
    assert len({drawn(people, **plain | change) for change in changes}) == len(changes)


@given(
    st.tuples(*(st.integers(0, len(scale.steps)) for scale in SCALES)),
    st.sets(st.sampled_from("()o-_/\\'.~=^\"|")),
    st.integers(3, 70),
)
def test_any_expression_keeps_to_the_characters_that_are_allowed(people, grades, without, rows):
    renderer = replace(BOX, cols=3 * rows, max_rows=rows, without="".join(without))
    assert not without & set(drawn(people, renderer, **Expression(*grades)._asdict()))


def test_shading_gives_a_followed_face_more_tones(people):
    shaded = replace(BOX, style="shaded", color="truecolor")
    plain = replace(shaded, follow=False)
    flat = person() // 2 + 100
    shaded.render(flat)
    plain.render(flat, viewport=found(flat)[1])
    assert shaded.seen[64:112, 130:190].std() > 1.15 * plain.seen[64:112, 130:190].std()


def test_a_dark_beard_stays_and_hides_no_mouth(networks):
    x, y = where(MOUTH).astype(int).tolist()
    bearded = cv2.ellipse(person(), (x, y + 8), (36, 24), 0, 0, 360, (35, 28, 25), cv2.FILLED, cv2.LINE_AA)
    cv2.copyTo(person(), cv2.ellipse(np.zeros((480, 640), np.uint8), (x, y), (20, 8), 0, 0, 360, 255, -1), bearded)
    expression = found(bearded)[0].faces[0].expression
    assert expression.beard and expression.mouth_seen
