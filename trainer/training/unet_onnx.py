"""The line finder's layers as ONNX nodes.

tf2onnx would put transposes and reshapes between them, which keep ONNX Runtime from its fastest convolutions.
"""

import keras
import numpy as np
import onnx
from keras import layers
from onnx import TensorProto, helper, numpy_helper

from asciicam.arrays import Array
from asciicam.inference.devices import Session, on_cpu
from asciicam.render.finder import EVEN_ODDS, LEVELS_PER_LOGIT

OPSET, IR_VERSION = 17, 8


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def add(self, operator: str, *inputs: str | Array, output: str = "", **attributes: object) -> str:
        """Add a node, whose inputs are names or constants, and return the name of its output."""
        output = output or f"{operator}{len(self.nodes)}"
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        node = helper.make_node(operator, names, [output], output)
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self.nodes.append(node)
        return output

    def _constant(self, values: Array) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def session(model: keras.Model) -> Session:
    """For pictures of many sizes, for each of which Keras would compile its graph anew."""
    return on_cpu(convert(model).SerializeToString())


def convert(model: keras.Model) -> onnx.ModelProto:
    """Takes bytes and gives bytes, with channels last. Inside, channels come first."""
    graph = _Graph()
    names: dict[str, str] = {}  # Keras' tensors, and the ONNX ones that hold the same values
    for layer in model.layers:
        inputs = [names[tensor.name] for tensor in keras.tree.flatten(layer.input)]
        names[layer.output.name] = _translate(graph, layer, inputs)
    logits = graph.add("Transpose", names[model.output.name], perm=[0, 2, 3, 1])
    step = np.array(1 / LEVELS_PER_LOGIT, np.float32)
    graph.add("QuantizeLinear", logits, step, np.array(EVEN_ODDS, np.uint8), output="strength")

    def port(name: str, channels: int) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(name, TensorProto.UINT8, [1, f"{name}_y", f"{name}_x", channels])

    ports = [port(tensor.name, tensor.shape[-1]) for tensor in model.inputs]
    whole = helper.make_graph(graph.nodes, "finder", ports, [port("strength", model.output.shape[-1])], graph.constants)
    return helper.make_model(whole, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)


def _translate(graph: _Graph, layer: layers.Layer, inputs: list[str]) -> str:
    match layer:
        case layers.InputLayer():
            return graph.add("Transpose", layer.name, perm=[0, 3, 1, 2])
        case layers.Rescaling():
            zero = np.array(-layer.offset / layer.scale, np.uint8)
            return graph.add("DequantizeLinear", *inputs, np.array(layer.scale, np.float32), zero)
        case layers.Conv2D():
            kernel, *bias = layer.get_weights()
            padding = "SAME_UPPER" if layer.padding == "same" else "VALID"
            kernel = kernel.transpose(3, 2, 0, 1)
            return graph.add("Conv", *inputs, kernel, *bias, strides=layer.strides, auto_pad=padding)
        case layers.BatchNormalization():
            return graph.add("BatchNormalization", *inputs, *layer.get_weights(), epsilon=layer.epsilon)
        case layers.UpSampling2D():
            scales = np.array([1, 1, *layer.size], np.float32)
            return graph.add(
                "Resize", *inputs, "", scales, coordinate_transformation_mode="asymmetric", nearest_mode="floor"
            )
        case layers.ReLU():
            return graph.add("Relu", *inputs)
        case layers.Add():
            return graph.add("Add", *inputs)
    raise TypeError(f"no translation for {type(layer).__name__}")
