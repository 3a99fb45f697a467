"""Trains the digits classifier, and writes it with 100 images that it has not seen.

Run it from the repository's root, with scikit-learn installed. The images and their labels are the
UCI "Optical Recognition of Handwritten Digits" set by E. Alpaydin and C. Kaynak, as scikit-learn
ships it.
"""

import json
from pathlib import Path

from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split
from sklearn.neural_network import MLPClassifier

images, labels = load_digits(return_X_y=True)
train_images, test_images, train_labels, test_labels = train_test_split(
    images, labels, test_size=100, random_state=0
)
classifier = MLPClassifier((24,), max_iter=1000, random_state=0).fit(train_images, train_labels)
print("Accuracy on the images held out:", classifier.score(test_images, test_labels))

nodes: list[dict[str, object]] = []


def add(kind: str, label: str, width: int, **fields: object) -> None:
    """Each node reads the one before it."""
    parents = [len(nodes) - 1] if nodes else []
    head = {"id": len(nodes), "kind": kind, "debug_target": label, "parents": parents}
    nodes.append({**head, "shape": [len(test_images), width], "dtype": "float32", **fields})


def add_layer(label: str, layer: int) -> None:
    weight = classifier.coefs_[layer].T.round(5)
    bias = classifier.intercepts_[layer].round(5)
    width, depth = weight.shape
    sizes = {"in_dim": depth, "out_dim": width}
    add("linear", label, width, **sizes, weight=weight.tolist(), bias=bias.tolist())


add("input", "pixels", 64)
add_layer("hidden", 0)
add("relu", "activations", 24)
add_layer("logits", 1)
add("softmax", "probabilities", 10, axis=1)

lines = ",\n".join(f"  {json.dumps(node)}" for node in nodes)
Path("examples/digits.json").write_text(
    f'{{\n "format": "torchlean.ir.v2",\n "input_ids": [0],\n "output_ids": [{len(nodes) - 1}],\n'
    f' "nodes": [\n{lines}\n ]\n}}\n'
)
inputs = {"pixels": test_images.astype(int).tolist(), "labels": test_labels.tolist()}
Path("examples/digits.inputs.json").write_text(json.dumps(inputs, separators=(",", ":")) + "\n")
