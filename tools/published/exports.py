"""Models that are published for PyTorch, exported as a user would export them."""

import scipy.signal
import skimage.data
import timm
import torch
import transformers
from PIL import Image

from .subject import Subject, run_in_onnx_runtime

PARAGRAPH = (
    "The ferry leaves the harbour at seven, unless there is fog. In winter the crossing takes "
    "two hours, and most of the passengers sleep until they reach the island."
)
PIPER_RATE = 22050
WHISPER_RATE = 16000
OPEN = torch.export.Dim.AUTO
Tensors = dict[str, torch.Tensor]


class Outputs(torch.nn.Module):
    """Gives a transformers model's chosen results as a tuple, which is what ONNX can return."""

    def __init__(self, model: torch.nn.Module, names: list[str]) -> None:
        super().__init__()
        self.model = model
        self.names = names

    def forward(self, inputs: Tensors) -> tuple[torch.Tensor, ...]:
        results = self.model(**inputs)
        return tuple(results[name] for name in self.names)


def export(
    subject: Subject,
    model: torch.nn.Module,
    inputs: Tensors,
    outputs: list[str],
    open_axes: dict[str, list[int]],
) -> None:
    shapes = {name: dict.fromkeys(open_axes.get(name, []), OPEN) for name in inputs}
    torch.onnx.export(
        Outputs(model, outputs).eval(),
        kwargs={"inputs": inputs},
        f=subject.folder / "model.onnx",
        input_names=list(inputs),
        output_names=outputs,
        dynamic_shapes={"inputs": shapes},
        verbose=False,
    )
    subject.save_inputs({name: tensor.numpy() for name, tensor in inputs.items()})


def tokenize(subject: Subject, texts: list[str]) -> Tensors:
    subject.download("config.json", "tokenizer.json")
    tokenizer = transformers.AutoTokenizer.from_pretrained(subject.repository)
    return dict(tokenizer(texts, return_tensors="pt"))


def language_model(subject: Subject) -> None:
    model = transformers.AutoModelForCausalLM.from_pretrained(subject.repository, use_cache=False)
    inputs = tokenize(subject, [PARAGRAPH])
    export(subject, model, inputs, ["logits"], {name: [1] for name in inputs})


def translator(subject: Subject) -> None:
    # PyTorch cannot export T5's fused attention with open lengths.
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        subject.repository, use_cache=False, attn_implementation="eager"
    )
    inputs = tokenize(subject, [f"translate English to German: {PARAGRAPH}"])
    inputs["decoder_input_ids"] = model.generate(**inputs, max_new_tokens=16)
    export(subject, model, inputs, ["logits"], {name: [1] for name in inputs})


def listener(subject: Subject, speaker: Subject) -> None:
    """Its input is what the speaker, a Piper voice, says."""
    (spoken,) = run_in_onnx_runtime(speaker.models[0], speaker.load_inputs()).values()
    speech = scipy.signal.resample_poly(spoken.ravel(), WHISPER_RATE, PIPER_RATE)
    subject.download("config.json", "tokenizer.json", "preprocessor_config.json")
    processor = transformers.AutoProcessor.from_pretrained(subject.repository)
    model = transformers.AutoModelForSpeechSeq2Seq.from_pretrained(
        subject.repository, use_cache=False
    )
    inputs = dict(processor(speech, sampling_rate=WHISPER_RATE, return_tensors="pt"))
    heard = model.generate(**inputs, language="en", return_dict_in_generate=True)
    inputs["decoder_input_ids"] = heard.sequences
    export(subject, model, inputs, ["logits"], {"decoder_input_ids": [1]})


def save_picture(subject: Subject) -> Image.Image:
    picture = Image.fromarray(skimage.data.chelsea())
    picture.save(subject.folder / "cat.png")
    return picture


def classifier(subject: Subject) -> None:
    subject.download("config.json")
    model = timm.create_model(f"hf-hub:{subject.repository}", pretrained=True).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    pixels = prepare(save_picture(subject))[None]
    torch.onnx.export(
        model,
        (pixels,),
        subject.folder / "model.onnx",
        input_names=["pixel_values"],
        output_names=["logits"],
        verbose=False,
    )
    subject.save_inputs({"pixel_values": pixels.numpy()})


def detector(subject: Subject) -> None:
    subject.download("config.json", "preprocessor_config.json")
    processor = transformers.AutoImageProcessor.from_pretrained(subject.repository)
    model = transformers.AutoModelForObjectDetection.from_pretrained(subject.repository)
    size = {"shortest_edge": 320, "longest_edge": 480}
    inputs = dict(processor(save_picture(subject), size=size, return_tensors="pt"))
    open_axes = {"pixel_values": [2, 3], "pixel_mask": [1, 2]}
    export(subject, model, inputs, ["logits", "pred_boxes"], open_axes)
