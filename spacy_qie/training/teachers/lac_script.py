"""Run by the Python that has Baidu's LAC, which needs old libraries: texts in, tagged words out."""

import json
import sys

import paddle

if __name__ == "__main__":
    # LAC imports these under the names that they had before PaddlePaddle 2.6.
    sys.modules["paddle.fluid"] = paddle.fluid = paddle.base
    sys.modules["paddle.fluid.core"] = paddle.base.core
    from LAC import LAC

    lac, texts = LAC(mode="lac"), json.load(sys.stdin)
    batches = (lac.run(texts[first : first + 64]) for first in range(0, len(texts), 64))
    json.dump([result for batch in batches for result in batch], sys.stdout)
