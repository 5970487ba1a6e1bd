import io
import wave

import pytest
from ipywidgets.widgets.widget import _instances

from puzzlekit import klotski, play, replay
from puzzlekit.widgets.page import poster
from puzzlekit.widgets.sound import TUNES, wav


def control(board, label):
    return next(widget for key, widget in board._form._widgets.items() if key[1] == label)


def test_plain_values_are_played_by_buttons():
    game = play(1, lambda n: [n + 1, 2 * n], lambda n: n == 8)
    for label in ["2", "4", "Undo", "3", "Give up"]:
        control(game, label).click()
    assert game.history == [1, 2, 3, 4, 8] and game.state == 8


def test_replay_follows_its_slider_and_buttons():
    result = klotski.solve(klotski.layouts["First steps"])
    film = replay(result)
    control(film, "Step").value = 4
    control(film, "Back").click()
    assert (film.step, film.state) == (3, result.path[3])
    control(film, "Play").click()
    assert film.state.is_goal()


def test_unusable_arguments_get_plain_messages():
    with pytest.raises(ValueError, match="no path to replay.*Impossible"):
        replay(klotski.solve(klotski.layouts["No way out"]))
    with pytest.raises(TypeError, match="needs a game's state"):
        play("HAAI")
    with pytest.raises(TypeError, match="picture="):
        play(klotski.classic(), picture="cat.png")


def test_html_in_a_state_or_error_stays_text():
    def neighbours(text):
        if len(text) > 20:
            raise ValueError("<script>")
        return ['"><img src=x onerror=alert(1)>']

    game = play("start", neighbours)
    control(game, neighbours("")[0]).click()
    shown = [line.value for line in game._lines]
    shown.append(poster(game._scene(), game._alternative())["text/html"])
    assert "&lt;img src=x" in shown[1] and "&lt;script&gt;" in shown[2]
    assert not any("<img src=x" in text for text in shown)


def test_closing_frees_every_widget():
    before = set(_instances)
    game = play(klotski.layouts["First steps"])
    control(game, "Give up").click()
    game.close()
    assert set(_instances) <= before


def test_sound_starts_off_and_is_short():
    game = play(klotski.classic())
    game._table.move("a5-b5")
    assert not game._speaker.value
    control(game, "Sound").value = True
    heard = []
    for move in ("b5-a5", "a5-b5"):
        game._table.move(move)
        heard.append(bytes(game._speaker.value))
    assert heard[0] == wav("move") != heard[1]
    for name in TUNES:
        with wave.open(io.BytesIO(wav(name))) as sound:
            assert 0 < sound.getnframes() / sound.getframerate() < 1 and any(sound.readframes(99))
