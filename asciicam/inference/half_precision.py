"""A script that converts the ONNX model on its standard input to half precision."""

import sys

if __name__ == "__main__":
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    model = onnx.load_from_string(sys.stdin.buffer.read())
    # Eight-bit weights are restored by a Mul, which is done once, on loading, only if it stays in float32.
    halved = convert_float_to_float16(model, keep_io_types=True, op_block_list=["Mul", "Resize"])
    sys.stdout.buffer.write(halved.SerializeToString())
