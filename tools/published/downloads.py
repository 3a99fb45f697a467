"""Models that are published as ONNX."""

import json
import pathlib
import shutil
import subprocess
import tempfile

import numpy
import numpy.typing
import onnx
from onnx import helper, numpy_helper
from tokenizers import Tokenizer

from .subject import Subject

SENTENCES = [
    "A model that works in float32 may overflow when it is shipped in half precision.",
    "The ferry leaves the harbour at seven, unless there is fog.",
]
# "The ferry leaves at seven."
PHONEMES = "ðə fˈɛɹi lˈiːvz æt sˈɛvən."  # noqa: RUF001
NOISE_LENGTH = 2**20


def minilm(subject: Subject) -> None:
    subject.download("config.json", "tokenizer.json", "tokenizer_config.json")
    subject.download(*(name for name in subject.list_files() if name.endswith(".onnx")))
    tokenizer = Tokenizer.from_file(str(subject.folder / "tokenizer.json"))
    tokenizer.enable_padding()
    encodings = tokenizer.encode_batch(SENTENCES)
    subject.save_inputs(
        {
            "input_ids": numpy.array([one.ids for one in encodings]),
            "attention_mask": numpy.array([one.attention_mask for one in encodings]),
            "token_type_ids": numpy.array([one.type_ids for one in encodings]),
        }
    )


def piper(subject: Subject) -> None:
    voice = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
    subject.download(voice, f"{voice}.json")
    settings = json.loads((subject.folder / f"{voice}.json").read_text(encoding="utf-8"))
    # Piper marks the start and the end, and puts a blank after each phoneme.
    symbols = "_".join(f"^{PHONEMES}$")
    ids = [settings["phoneme_id_map"][symbol][0] for symbol in symbols]
    scales = [settings["inference"][key] for key in ("noise_scale", "length_scale", "noise_w")]
    hold_noise_fixed(subject.folder / voice)
    subject.save_inputs(
        {
            "input": numpy.array([ids]),
            "input_lengths": numpy.array([len(ids)]),
            "scales": numpy.array(scales, numpy.float32),
        }
    )


def kokoro(subject: Subject) -> None:
    subject.download("tokenizer.json", "onnx/model.onnx")
    tokenizer = json.loads((subject.folder / "tokenizer.json").read_text(encoding="utf-8"))
    ids = [tokenizer["model"]["vocab"][symbol] for symbol in f"${PHONEMES}$"]
    # A voice has a style for each number of phonemes.
    style = kokoro_voice().reshape(-1, 1, 256)[len(PHONEMES)]
    hold_noise_fixed(subject.folder / "onnx/model.onnx")
    subject.save_inputs(
        {
            "input_ids": numpy.array([ids]),
            "style": style,
            "speed": numpy.ones(1, numpy.float32),
        }
    )


def kokoro_voice() -> numpy.typing.NDArray[numpy.float32]:
    """From the makers' own npm package, since mirrors of the hub may lack the voices."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "pack", "--silent", "kokoro-js@1.2.1"], cwd=folder, check=True)
        shutil.unpack_archive(f"{folder}/kokoro-js-1.2.1.tgz", folder)
        return numpy.fromfile(f"{folder}/package/voices/af_heart.bin", numpy.float32)


def hold_noise_fixed(path: pathlib.Path) -> None:
    """Makes each random node read stored noise, since no two runtimes draw alike."""
    model = onnx.load(path)
    random = numpy.random.default_rng(0)
    draws = {"RandomNormalLike": random.standard_normal, "RandomUniformLike": random.random}
    nodes = []
    for node in model.graph.node:
        if node.op_type not in draws:
            nodes.append(node)
            continue
        like, result = node.input[0], node.output[0]
        noise, start, size, end, flat, shape = (
            f"{result}/{part}" for part in ("noise", "start", "size", "end", "flat", "shape")
        )
        stored = draws[node.op_type](NOISE_LENGTH, numpy.float32)
        model.graph.initializer.append(numpy_helper.from_array(stored, noise))
        model.graph.initializer.append(numpy_helper.from_array(numpy.array([0]), start))
        nodes += [
            helper.make_node("Size", [like], [size]),
            helper.make_node("Add", [start, size], [end]),
            helper.make_node("Slice", [noise, start, end], [flat]),
            helper.make_node("Shape", [like], [shape]),
            helper.make_node("Reshape", [flat, shape], [result], node.name),
        ]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    onnx.save(model, path)
