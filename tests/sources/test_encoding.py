# ruff: noqa: RUF001
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asciicam.sources.encoding import decoded

WORDS = {
    "cp1252": "Le bateau est déjà parti, et nous étions très en retard à l'hôtel.",
    "mac_roman": "Le bateau est déjà parti, et nous étions très en retard à l'hôtel.",
    "cp1250": "Łódź już odpłynęła, a my wciąż czekaliśmy na brzegu.",
    "cp1251": "Лодка уже ушла, а мы всё ещё ждали на берегу.",
    "cp1255": "הסירה כבר יצאה ואנחנו עדיין חיכינו על החוף",
    "gbk": "船已经开走了，我们还在岸边等着。",
    "big5": "船已經開走了，我們還在岸邊等著。",
    "shift_jis": "船はもう出てしまい、私たちはまだ岸で待っていた。",
    "cp949": "배는 이미 떠났고 우리는 아직 물가에서 기다렸다.",
    "utf-8-sig": "é",
    "utf-16": "é",
}


@pytest.mark.parametrize("encoding", WORDS)
def test_the_encoding_is_found(encoding):
    assert decoded(WORDS[encoding].encode(encoding)) == WORDS[encoding]


def test_an_accent_at_the_end_of_a_long_file():
    text = "plain words\n" * 30_000 + "déjà"
    assert decoded(text.encode()) == text


@given(st.binary(max_size=40))
def test_any_bytes_give_text_that_can_be_shown(data):
    decoded(data).encode()
