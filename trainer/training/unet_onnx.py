"""The line finder as an ONNX graph that computes in bytes, which takes two thirds of the time of floats.

tf2onnx and ONNX Runtime's quantiser each put steps between the layers that would cost as much as this saves.
"""

from typing import NamedTuple

import keras
import numpy as np
import onnx
from keras import layers
from onnx import TensorProto, helper, numpy_helper

from asciicam.arrays import Array
from asciicam.inference.devices import Session, on_cpu
from asciicam.render.networks.finder import BLOCK, COLOUR_CHANNELS, EVEN_ODDS, LEVELS_PER_LOGIT
from trainer.training import unet

OPSET = 17
IR_VERSION = 8
LARGEST_WEIGHT = 63  # with seven bits, a sum of two products cannot overflow AVX2's sixteen
STEM_DEPTH = 0.1  # of its highest value
CLIPPED = 0.002  # of a layer's values at each end; room for those few would make all the others coarser


class Scale(NamedTuple):
    """A byte stands for `step` times its distance from `zero`."""

    step: float
    zero: int

    @property
    def constants(self) -> tuple[Array, Array]:
        return np.array(self.step, np.float32), np.array(self.zero, np.uint8)


class Tensor(NamedTuple):
    """Bytes in the graph, with channels last."""

    name: str
    scale: Scale


def session(model: keras.Model) -> Session:
    """For pictures of many sizes, for each of which Keras would compile its graph anew."""
    return on_cpu(convert(model).SerializeToString())


def convert(model: keras.Model) -> onnx.ModelProto:
    graph = _Graph(model)
    tensors: dict[str, Tensor] = {}  # by the names of Keras' tensors
    for layer in model.layers:
        inputs = [tensors[tensor.name] for tensor in keras.tree.flatten(layer.input)]
        tensors[layer.output.name] = graph.translate(layer, inputs)
    graph.nodes.append(helper.make_node("Identity", [tensors[model.output.name].name], ["strength"]))

    def port(name: str, channels: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, TensorProto.UINT8, [1, f"{name}_y", f"{name}_x", channels])

    ports = [port("luma", 1), port("colours", COLOUR_CHANNELS)]
    whole = helper.make_graph(graph.nodes, "finder", ports, [port("strength", BLOCK * BLOCK)], graph.constants)
    return helper.make_model(whole, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)


class _Graph:
    def __init__(self, model: keras.Model) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self._folded = _normalisations(model)
        self._scales = _scales(model, self._folded)

    def translate(self, layer: layers.Layer, inputs: list[Tensor]) -> Tensor:
        match layer:
            case layers.InputLayer():
                return Tensor(self._blocks_as_channels("luma") if layer.name == "luma" else "colours", Scale(1, 0))
            case layers.Rescaling():
                return Tensor(inputs[0].name, Scale(layer.scale, round(-layer.offset / layer.scale)))
            case layers.BatchNormalization() | layers.ReLU():
                return inputs[0]  # the step before has done both: a scale that starts at zero is a ReLU
            case layers.Conv2D():
                return self._convolution(layer, inputs[0])
            case layers.UpSampling2D():
                return inputs[0]._replace(name=self._doubled(inputs[0].name, layer.output.shape[-1]))
            case layers.Add():
                return self._sum(inputs[0], inputs[1], self._scales[layer.name])
        raise TypeError(f"no translation for {type(layer).__name__}")

    def _convolution(self, layer: layers.Conv2D, source: Tensor) -> Tensor:
        kernel, strides = _rearranged(layer)
        gain, bias = self._folded.get(layer.name) or (1, layer.get_weights()[1] if layer.use_bias else 0)
        kernel = (kernel * gain).transpose(3, 2, 0, 1)
        steps = np.maximum(abs(kernel).max(axis=(1, 2, 3)) / LARGEST_WEIGHT, 1e-6).astype(np.float32)
        weights = np.round(kernel / steps[:, None, None, None]).astype(np.int8)
        biases = np.round(bias / (steps * source.scale.step)).astype(np.int32)
        scale = self._scales[layer.name]
        # ONNX's convolution has its channels first. ONNX Runtime's has them last, and drops these transposes.
        channels_first = self._add("Transpose", source.name, perm=[0, 3, 1, 2])
        operands = [*source.scale.constants, weights, steps, np.array(0, np.int8), *scale.constants, biases]
        # Keras' padding for an even size, which here must also serve an odd one.
        pads = [0, 0, 0, 0] if layer.padding == "valid" else [1, 1, 1, 1] if strides == (1, 1) else [0, 0, 2, 2]
        result = self._add("QLinearConv", channels_first, *operands, strides=strides, pads=pads)
        return Tensor(self._add("Transpose", result, perm=[0, 2, 3, 1]), scale)

    def _sum(self, first: Tensor, second: Tensor, scale: Scale) -> Tensor:
        """The first is cut to the size of the second: halving an odd size and doubling it leaves one too many."""
        cut = self._add("Slice", first.name, np.zeros(4, np.int64), self._add("Shape", second.name))
        first_term = self._add("DequantizeLinear", cut, *first.scale.constants)
        second_term = self._add("DequantizeLinear", second.name, *second.scale.constants)
        return Tensor(self._add("QuantizeLinear", self._add("Add", first_term, second_term), *scale.constants), scale)

    def _blocks_as_channels(self, plane: str) -> str:
        """(1, height, width, 1) to (1, down, across, pixels of a block). One channel is slow to convolve."""
        rows = self._add("Reshape", plane, np.array([0, 0, -1, BLOCK]))
        bands = self._add("Reshape", rows, np.array([-1, BLOCK, 0, 0]))
        blocks = self._add("Transpose", bands, perm=[0, 2, 1, 3])
        return self._add("Unsqueeze", self._add("Reshape", blocks, np.array([0, 0, BLOCK * BLOCK])), np.array([0]))

    def _doubled(self, source: str, channels: int) -> str:
        """Each pixel twice, and then each row. Resize would copy a byte at a time."""
        pixel_pairs = self._add("Concat", source, source, axis=3)
        row_pairs = self._add("Concat", pixel_pairs, pixel_pairs, axis=2)
        return self._add("Reshape", row_pairs, np.array([0, -1, 0, channels]))

    def _add(self, operator: str, *inputs: str | Array, **attributes: object) -> str:
        """Add a node, whose inputs are names or constants, and return the name of its output."""
        output = f"{operator}{len(self.nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        node = helper.make_node(operator, names, [output], output)
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self.nodes.append(node)
        return output

    def _constant(self, values: Array) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def _rearranged(layer: layers.Conv2D) -> tuple[Array, tuple[int, int]]:
    """A layer's kernel and strides. The two stems get their pixels in another form than Keras gives them."""
    kernel = layer.get_weights()[0]
    if layer.name == "luma_stem":
        side = len(kernel) // BLOCK
        return kernel.reshape(side, BLOCK, side, BLOCK, -1).swapaxes(1, 2).reshape(side, side, BLOCK**2, -1), (1, 1)
    if layer.name == "chroma_stem":
        widened = np.zeros((*kernel.shape[:2], COLOUR_CHANNELS, layer.filters), np.float32)
        widened[:, :, unet.CHROMA] = kernel
        return widened, layer.strides
    return kernel, layer.strides


def _normalisations(model: keras.Model) -> dict[str, tuple[Array, Array]]:
    """Each batch normalisation, as a gain and a bias for the convolutions that come before it."""
    producers = {layer.output.name: layer for layer in model.layers}
    folded: dict[str, tuple[Array, Array]] = {}
    for layer in model.layers:
        if isinstance(layer, layers.BatchNormalization):
            gamma, beta, mean, variance = layer.get_weights()
            gain = gamma / np.sqrt(variance + layer.epsilon)
            before = producers[layer.input.name]
            summed = [producers[each.name] for each in before.input] if isinstance(before, layers.Add) else [before]
            folded |= {conv.name: (gain, (beta - mean * gain) / len(summed)) for conv in summed}
    return folded


def _scales(model: keras.Model, folded: dict[str, tuple[Array, Array]]) -> dict[str, Scale]:
    """For each convolution and sum: one that spans its values on sample pictures."""
    consumers = {tensor.name: layer for layer in model.layers for tensor in keras.tree.flatten(layer.input)}
    tensors = {}
    for layer in model.layers:
        if isinstance(layer, layers.Conv2D | layers.Add):
            tensor = layer.output
            while isinstance(consumers.get(tensor.name), layers.BatchNormalization | layers.ReLU):
                tensor = consumers[tensor.name].output
            tensors[layer.name] = tensor
    samples = keras.Model(model.inputs, tensors)(unet.inputs(unet.sample_pictures()), training=False)

    scales = {}
    for name, sample in samples.items():
        values = keras.ops.convert_to_numpy(keras.ops.cast(sample, "float32"))
        if name in folded and tensors[name] is model.get_layer(name).output:
            gain, bias = folded[name]
            values = values * gain + bias
            # A stem is summed with the other and then cut off at zero, so its depths hardly matter.
            values = np.maximum(values, -STEM_DEPTH * values.max())
        low, high = np.quantile(values, [CLIPPED, 1 - CLIPPED])
        step = max(high - min(low, 0), 1e-3) / 255
        scales[name] = Scale(step, round(max(-low, 0) / step))
    return scales | {model.layers[-1].name: Scale(1 / LEVELS_PER_LOGIT, EVEN_ODDS)}
