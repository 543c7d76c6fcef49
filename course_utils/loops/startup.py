"""Start TensorFlow without its page of start-up notices."""

import os
import sys
from functools import cache
from tempfile import TemporaryFile
from typing import Any


@cache
def load_tensorflow() -> Any:
    """Import TensorFlow, and return it. If it cannot start, everything it wrote is shown."""
    # Another course may have left "torch" or "jax" in keras.json. This outranks the file.
    os.environ["KERAS_BACKEND"] = "tensorflow"
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")  # from here on: errors, but no notices
    # On networks this small, splitting one operation among threads costs more than it saves.
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
    # The notices come from C++, past sys.stderr, so it is the file descriptor that is diverted.
    with TemporaryFile() as notices:
        stderr = os.dup(2)
        os.dup2(notices.fileno(), 2)
        try:
            import tensorflow as tf

            tf.config.list_physical_devices()  # finding no GPU is logged as an error
        except BaseException:
            os.dup2(stderr, 2)
            notices.seek(0)
            sys.stderr.write(notices.read().decode(errors="replace"))
            raise
        finally:
            os.dup2(stderr, 2)
            os.close(stderr)
    if "keras" in sys.modules and (backend := tf.keras.config.backend()) != "tensorflow":
        raise RuntimeError(
            f"Keras is already running on {backend}, and the course needs it on TensorFlow. "
            "Restart the kernel, and call load_tensorflow() before importing keras."
        )
    return tf
