"""Sets files from `tune --weights` beside those of ONNX Runtime's own quantisers.

Each is run in ONNX Runtime on the lines of a text, and measured against the original: logits by
their mean KL divergence, and hidden states by the cosine similarity of each token's.

Usage: check-weight-formats.py MODEL TOKENIZER TEXT FILE...
"""

import logging
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
import onnxruntime as ort
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.quantization.matmul_nbits_quantizer import MatMulNBitsQuantizer
from onnxruntime.quantization.onnx_model import ONNXModel
from tokenizers import Tokenizer


def open_session(path: Path, saved: Path | None = None) -> ort.InferenceSession:
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    # Weights are then dequantised once, and no fused kernel quantises the activations too.
    options.add_session_config_entry("session.disable_quant_qdq", "1")
    if saved:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(saved)
    return ort.InferenceSession(path, options)


def rows_of(path: Path, lines: list[list[int]]) -> tuple[str, np.ndarray]:
    """The first output's name, and its row for each token."""
    session = open_session(path)
    rows = []
    for line in lines:
        ids = np.array([line])
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        feeds = {each.name: known[each.name] for each in session.get_inputs()}
        rows.append(session.run(None, feeds)[0][0])
    return session.get_outputs()[0].name, np.concatenate(rows)


def log_softmax(scores: np.ndarray) -> np.ndarray:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def describe(name: str, found: np.ndarray, wanted: np.ndarray) -> str:
    if name == "logits":
        own, reference = log_softmax(found), log_softmax(wanted)
        divergence = (np.exp(reference) * (reference - own)).sum(axis=-1).mean()
        agreement = (found.argmax(axis=-1) == wanted.argmax(axis=-1)).mean()
        return f"KL {divergence:.3g}, top-1 {agreement:.1%}"
    lengths = np.linalg.norm(found, axis=-1) * np.linalg.norm(wanted, axis=-1)
    cosines = (found * wanted).sum(axis=-1) / lengths
    return f"least cosine {cosines.min():.4f}, mean {cosines.mean():.4f}"


def rivals(model: Path, folder: Path) -> Iterator[Path]:
    """Both quantisers reach only a MatMul or a Gather of a constant, so the model is made so."""
    whole, plain = folder / "whole.onnx", folder / "plain.onnx"
    onnx.save(onnx.load(model), whole)
    open_session(whole, plain)
    folded = ONNXModel(onnx.load(plain))
    folded.replace_gemm_with_matmul()
    del folded.model.graph.value_info[:]
    onnx.save(folded.model, plain)
    operators = ["MatMul", "Gather"]

    path = folder / "quantize_dynamic.onnx"
    quantize_dynamic(plain, path, operators, per_channel=True, weight_type=QuantType.QInt8)
    yield path

    path = folder / "MatMulNBitsQuantizer.onnx"
    # It sets opset 21 for a 4-bit table, and leaves older nodes as they are.
    recent = onnx.version_converter.convert_version(folded.model, 21)
    quantiser = MatMulNBitsQuantizer(recent, block_size=32, op_types_to_quantize=operators)
    quantiser.process()
    quantiser.model.save_model_to_file(str(path))
    yield path


def main(model: Path, tokenizer_path: Path, text: Path, *files: Path) -> None:
    logging.disable(logging.WARNING)
    tokenizer = Tokenizer.from_file(str(tokenizer_path))
    tokenizer.no_padding()
    lines = [tokenizer.encode(line).ids for line in text.read_text().splitlines()]
    name, wanted = rows_of(model, lines)
    print(f"ONNX Runtime {ort.__version__}, {len(lines)} lines, {len(wanted)} tokens")

    def report(path: Path) -> None:
        size = sum(part.stat().st_size for part in path.parent.glob(f"{path.name}*"))
        found = rows_of(path, lines)[1]
        print(f"{path.name}: {size / 1e6:.2f} MB, {describe(name, found, wanted)}", flush=True)

    for path in files:
        report(path)
    with tempfile.TemporaryDirectory() as folder:
        for path in rivals(model, Path(folder)):
            report(path)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
