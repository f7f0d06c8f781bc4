"""The classic recognisers on the terms under which their results were published."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.table import Table
from sklearn.neural_network import MLPClassifier

from asciicam.arrays import Array
from trainer import storage
from trainer.data import fonts
from trainer.data.dataset import Dataset
from trainer.data.recipes import typefaces
from trainer.study.compare import trained
from trainer.study.designs import DESIGNS, PUBLISHED_SMALL_CNN, Design
from trainer.training.evaluation import most_confused, score

PUBLISHED_ON_H = {"logistic regression": "63%", "random forest": "83%", "random forest, 25 components": "83%"}
LETTERS = {
    "T": "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..",
    "U": "#...# #...# #...# #...# #...# #...# .###.",
    "M": "#...# ##.## #.#.# #.#.# #...# #...# #...#",
}
FLIPPED = 0.1  # of the pixels of a distorted letter
SAMPLES = 500  # of each letter
ACCEPTED = 0.9  # an output below this is no answer

Row = tuple[str, str, str, str]


def published(pictures_per_font: int, epochs: int) -> Path:
    """Print the table, and return the folder with the runs."""
    folder = storage.new_folder("published")
    table = Table("design", "task", "here", "published")
    for row in (*_font_tasks(pictures_per_font, epochs, folder), *_t_u_and_m()):
        table.add_row(*row)
    Console().print(table)
    return folder


def _font_tasks(count: int, epochs: int, folder: Path) -> Iterator[Row]:
    def accuracy(design: Design, dataset: Dataset) -> str:
        result = score(trained(design, dataset, epochs, folder / "small-cnn"), dataset, dataset.split.validation)
        print(f"  most confused: {most_confused(result.confusion, dataset.about.classes)}")
        return f"{result.accuracy:.1%}"

    paths = fonts.find([])
    letter_h = typefaces.build(paths, count, seed=0, letters="H")
    for name, figure in PUBLISHED_ON_H.items():
        print(f"Training the {name}", flush=True)
        yield name, "the font of an H", accuracy(DESIGNS[name], letter_h), figure
    for task, dataset in (("an H", letter_h), ("any letter", typefaces.build(paths, count, seed=0))):
        print(f"Training the small CNN on {task}", flush=True)
        yield "small CNN", f"the font of {task}", accuracy(PUBLISHED_SMALL_CNN, dataset), "100%"


def _t_u_and_m() -> Iterator[Row]:
    """Each of the two letters has an output of its own, so both can be low."""
    rng = np.random.default_rng(0)
    answers = {"T": (1, 0), "U": (0, 1)}
    inputs = np.concatenate([_distorted(letter, rng) for letter in answers])
    targets = np.repeat(list(answers.values()), SAMPLES, axis=0)
    scribbles = rng.random(inputs.shape) < 0.5
    lessons = {
        "T and U": (inputs, targets),
        "T, U and scribbles": (np.vstack([inputs, scribbles]), np.vstack([targets, np.zeros_like(targets)])),
    }
    for lesson, examples in lessons.items():
        perceptron = MLPClassifier((10,), "logistic", solver="lbfgs", alpha=1, max_iter=1000, random_state=0)
        perceptron.fit(*examples)
        name = f"perceptron, taught {lesson}"
        outputs = {letter: perceptron.predict_proba(_distorted(letter, rng)) > ACCEPTED for letter in LETTERS}
        right = np.mean([(outputs[letter] == answer).all(axis=1) for letter, answer in answers.items()])
        yield name, "names a distorted T or U", f"{right:.1%}", "yes"
        yield name, "rejects a distorted M", f"{1 - outputs['M'].any(axis=1).mean():.1%}", "yes"


def _distorted(letter: str, rng: np.random.Generator) -> Array:
    pixels = np.array([mark == "#" for mark in LETTERS[letter].replace(" ", "")])
    flipped: Array = pixels ^ (rng.random((SAMPLES, len(pixels))) < FLIPPED)
    return flipped
