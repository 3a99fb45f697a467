"""A trained model in a folder of its own, with real inputs."""

import dataclasses
import pathlib

import numpy
import numpy.typing
import onnxruntime
from huggingface_hub import hf_hub_download, list_repo_files

Arrays = dict[str, numpy.typing.NDArray[numpy.generic]]


@dataclasses.dataclass(frozen=True)
class Subject:
    folder: pathlib.Path
    repository: str

    @property
    def inputs_file(self) -> pathlib.Path:
        """It is written last, so a folder that has it is whole."""
        return self.folder / "inputs.npz"

    @property
    def models(self) -> list[pathlib.Path]:
        return sorted(self.folder.rglob("*.onnx"))

    def list_files(self) -> list[str]:
        return list(list_repo_files(self.repository))

    def download(self, *names: str) -> None:
        for name in names:
            hf_hub_download(self.repository, name, local_dir=self.folder)

    def save_inputs(self, inputs: Arrays) -> None:
        numpy.savez(self.inputs_file, **inputs)

    def load_inputs(self) -> Arrays:
        return dict(numpy.load(self.inputs_file))


def run_in_onnx_runtime(model: pathlib.Path, inputs: Arrays, is_fused: bool = False) -> Arrays:
    """Without its fusions, it does the arithmetic that the file describes."""
    options = onnxruntime.SessionOptions()
    if not is_fused:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(model, options)
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(names, inputs), strict=True))
