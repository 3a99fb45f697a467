"""Checks a language model's ranking under int4 weights against PyTorch itself.

    python tools/check-sensitivity.py REPOSITORY MODEL.onnx TEXT [TOKENS]

It needs torch, transformers and numpy, and a built ulpscope. MODEL.onnx is the Hugging Face
repository's causal language model as `torch.onnx.export` writes it, with an open length. Both
sides quantise one layer at a time, and run the start of the text.
"""

import json
import pathlib
import subprocess
import sys
import tempfile
from typing import Any

import numpy
import torch
import transformers
from torch import Tensor, nn
from torch.nn import functional

PROGRAM = pathlib.Path(__file__).parent.parent / "dist/cli/main.js"
PLAN = "declared,weights=int4"
GROUP, GREATEST_CODE = 32, 7
USUAL_TOKENS = 64
TOLERANCE = 0.01


def quantised(layer: nn.Module) -> Tensor:
    """Groups run along the summed axis, which GPT-2's Conv1D has first."""
    is_linear = isinstance(layer, nn.Linear)
    weight = layer.get_parameter("weight")
    rows = weight if is_linear else weight.T
    groups = rows.reshape(-1, GROUP)
    scales = groups.abs().amax(dim=1, keepdim=True) / GREATEST_CODE
    rounded = ((groups / scales).round().nan_to_num() * scales).reshape(rows.shape)
    return rounded if is_linear else rounded.T


def divergences(model: nn.Module, ids: Tensor) -> dict[str, float]:
    def logarithms(weights: dict[str, Tensor]) -> Tensor:
        # Untied, so that the head is quantised without the table of embeddings.
        output = torch.func.functional_call(model, weights, (ids,), tie_weights=False)
        return functional.log_softmax(output.logits[0].double(), dim=-1)

    reference = logarithms({})
    found = {}
    for name, layer in model.named_modules():
        if isinstance(layer, nn.Linear | transformers.pytorch_utils.Conv1D):
            lowered = logarithms({f"{name}.weight": quantised(layer)})
            found[name] = functional.kl_div(
                lowered, reference, reduction="batchmean", log_target=True
            ).item()
    return found


def rank(path: str, ids: Tensor) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        inputs = f"{folder}/inputs.npz"
        numpy.savez(inputs, input_ids=ids.numpy(), attention_mask=numpy.ones_like(ids.numpy()))
        call = ["sensitivity", path, "--inputs", inputs, "--plan", PLAN, "--json"]
        return json.loads(subprocess.check_output(["node", PROGRAM, *call]))


def main(repository: str, path: str, text: str, tokens: str = str(USUAL_TOKENS)) -> int:
    tokenizer = transformers.AutoTokenizer.from_pretrained(repository)
    words = pathlib.Path(text).read_text().split()
    line = tokenizer(" ".join(words), truncation=True, max_length=int(tokens))
    ids = torch.tensor([line.input_ids])
    with torch.no_grad():
        expected = divergences(transformers.AutoModelForCausalLM.from_pretrained(repository), ids)
    ranking = rank(path, ids)
    print(f"{'layer':32} {'ulpscope':>10} {'PyTorch':>10}")
    gaps = []
    for layer in ranking["layers"]:
        (name,) = (name for name in expected if layer["name"].endswith(name))
        print(f"{name:32} {layer['value']:10.6f} {expected[name]:10.6f}")
        gaps.append(abs(layer["value"] / expected[name] - 1))
    print(f"The whole plan: {ranking['whole']['value']:.4f}. The widest gap: {max(gaps):.1e}.")
    return int(len(gaps) != len(expected) or max(gaps) > TOLERANCE)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
