"""Checks trained models from Hugging Face against ONNX Runtime, and prints their verdicts."""

import argparse
import pathlib
from collections.abc import Callable

from huggingface_hub import cached_assets_path

from . import downloads, exports
from .checks import check
from .subject import Subject


def main() -> bool:
    makers: dict[str, tuple[str, Callable[[Subject], None]]] = {
        "minilm": ("Xenova/all-MiniLM-L6-v2", downloads.minilm),
        "piper": ("rhasspy/piper-voices", downloads.piper),
        "kokoro": ("onnx-community/Kokoro-82M-v1.0-ONNX", downloads.kokoro),
        "distilgpt2": ("distilbert/distilgpt2", exports.language_model),
        "t5-small": ("google-t5/t5-small", exports.translator),
        "whisper-tiny": ("openai/whisper-tiny", lambda own: exports.listener(own, get("piper"))),
        "resnet18": ("timm/resnet18.a1_in1k", exports.classifier),
        "detr": ("facebook/detr-resnet-50", exports.detector),
    }
    parser = argparse.ArgumentParser(prog="python -m tools.published", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=makers, default=makers)
    parser.add_argument("--folder", type=pathlib.Path, default=cached_assets_path("ulpscope"))
    parser.add_argument("--causes", action="store_true", help="also name causes, which is slow")
    arguments = parser.parse_args()

    def get(name: str) -> Subject:
        repository, make = makers[name]
        subject = Subject(arguments.folder / name, repository)
        if not subject.inputs_file.exists():
            subject.folder.mkdir(parents=True, exist_ok=True)
            make(subject)
        return subject

    subjects = map(get, arguments.only)
    outcomes = [
        check(subject, model, arguments.causes) for subject in subjects for model in subject.models
    ]
    return all(outcomes)


raise SystemExit(0 if main() else 1)
