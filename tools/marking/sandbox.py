"""Run a student's code where it can reach nothing: in bubblewrap, with limited time and memory."""

import json
import os
import select
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np
import psutil

import course_utils
from course_utils.exercises.trials import Trial

MEMORY = 2 * 2**30  # bytes, for all of one student's processes together
DISK = 100 * 2**20  # bytes of scratch space
MOST_PROCESSES = 16
MOST_REPLY_BYTES = 20_000_000
SECONDS_TO_LOAD = 120  # Python, TensorFlow and whatever else an answer imports
SECONDS_TO_CALL = 15  # all the calls of one answer, if it cannot be stopped more gently
LOOK_EVERY = 0.05  # seconds
SYSTEM = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"]
START = f"from marking.inside import main; main({MEMORY})"
NO_SANDBOX = """\
Students' code is run only in a sandbox, and bubblewrap {trouble}.
On Linux, install it: sudo apt install bubblewrap. Anywhere else, mark on a throwaway Colab machine:
    uv run tools/mark.py --notebook marking.ipynb"""


class NoSandbox(OSError):
    pass


class Stopped(Exception):
    """The student's process was ended, or ended itself. The message is for them."""


class Sandbox:
    """The command that starts `inside.py`. It sees Python, and the course less its solutions."""

    def __init__(self, folder: Path, private: list[Path]) -> None:
        self.code = folder / "code"
        solutions = shutil.ignore_patterns("lesson*", "notebooks", "__pycache__")
        shutil.copytree(
            Path(course_utils.__file__).parent, self.code / "course_utils", ignore=solutions
        )
        (self.code / "marking").mkdir()
        shutil.copy(Path(__file__).with_name("inside.py"), self.code / "marking")
        self.private = [path.resolve() for path in private]

    def start(self) -> subprocess.Popen:
        if not (bwrap := shutil.which("bwrap")):
            raise NoSandbox(NO_SANDBOX.format(trouble="is not installed"))
        command = [
            bwrap,
            "--unshare-all",
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
        ]
        command += ["--proc", "/proc", "--dev", "/dev", "--size", str(DISK), "--tmpfs", "/tmp"]
        command += [*self._mounts(), "--ro-bind", str(self.code), "/code", "--chdir", "/tmp"]
        command += ["--remount-ro", "/dev", "--remount-ro", "/"]
        return self._python(command, {"PYTHONPATH": "/code", "HOME": "/tmp"})

    def _python(self, command: list[str], settings: dict[str, str], **options: Any) -> Any:
        # Several students are marked at once, so each gets one thread.
        settings |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MPLBACKEND": "agg"}
        settings |= {k: v for k, v in os.environ.items() if k == "OPENBLAS_CORETYPE"}
        pipes: dict[str, Any] = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*command, sys.executable, "-B", "-c", START]
        return subprocess.Popen(command, env=settings, bufsize=0, **pipes, **options)

    def _mounts(self) -> list[str]:
        """Read-only views of the system and of Python, with anything private in them covered up."""
        # A virtual environment's python is a link, and may lead through a folder that is one too.
        python = Path(sys.executable)
        linked = (
            (python.parent / python.readlink()).parents[1] if python.is_symlink() else sys.prefix
        )
        shown = [*SYSTEM, *sorted({sys.prefix, sys.base_prefix, os.path.normpath(linked)} - {"/"})]
        options = [part for path in shown for part in ("--ro-bind-try", path, path)]
        course = [Path(course_utils.__file__).parent, Path(__file__).parents[1]]
        for hidden in [*self.private, *course]:
            for path in shown:
                if hidden.exists() and hidden.is_relative_to(os.path.realpath(path)):
                    place = str(path / hidden.relative_to(os.path.realpath(path)))
                    cover = ["--tmpfs", place, "--remount-ro", place]
                    options += cover if hidden.is_dir() else ["--ro-bind", os.devnull, place]
        return options


class Throwaway(Sandbox):
    """For a machine that holds nothing else. The code runs as the user nobody, with the network.

    The submissions and the solutions must be in folders that only their owner can read.
    """

    NOBODY = 65534

    def start(self) -> subprocess.Popen:
        self.code.parent.chmod(0o755)
        user: dict[str, Any] = {"user": self.NOBODY, "group": self.NOBODY, "extra_groups": []}
        return self._python([], {"PYTHONPATH": str(self.code)}, cwd=self.code, **user)


class Guest:
    """One student's process. After it has been stopped, the next answer gets a new one."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox
        self.process: Any = None

    def define(self, sources: list[str]) -> Trial:
        """Run an answer's statements. The trial has an error if they gave no function."""
        self.deadline = time.monotonic() + SECONDS_TO_LOAD
        if self.process is None:
            self._start()
        trial = self._ask("define", sources)
        self.deadline = time.monotonic() + SECONDS_TO_CALL
        return trial

    def call(self, case: tuple, tape: tuple[int, ...]) -> Trial:
        return self._ask("call", case, tape)

    def close(self) -> None:
        if self.process is not None:
            for member in self._family():
                with suppress(psutil.Error):
                    member.kill()
            with self.process:  # waits for it, and closes its pipes
                self.process = None

    def _start(self) -> None:
        self.process = self.sandbox.start()
        os.set_blocking(self.process.stdin.fileno(), False)
        try:
            self._exchange(b"")
        except Stopped:  # no student's code has run yet
            self.process.kill()
            said = self.process.stderr.read().decode(errors="replace").strip()
            self.close()
            raise NoSandbox(NO_SANDBOX.format(trouble=f"could not start ({said})")) from None

    def _ask(self, *request: Any) -> Trial:
        try:
            return _trial_from(self._exchange(cloudpickle.dumps(request)))
        except Stopped as reason:
            self.close()
            return Trial(error="Stopped", complaint=str(reason), was_stopped=True)

    def _exchange(self, request: bytes) -> bytes:
        """Send a request and wait for one line back, keeping an eye on the process."""
        to, back, reply = self.process.stdin, self.process.stdout, b""
        while not reply.endswith(b"\n"):
            readable, writable, _ = select.select([back], [to] * bool(request), [], LOOK_EVERY)
            if writable:
                with suppress(BrokenPipeError):
                    request = request[to.write(request) or 0 :]
            if readable:
                reply += (more := back.read(2**20))
                if not more:
                    raise Stopped("Your function crashed Python, or made it exit.")
                if len(reply) > MOST_REPLY_BYTES:
                    raise Stopped("Your function's result is far too large.")
            if time.monotonic() > self.deadline:
                raise Stopped("Your function did not finish, so it was stopped.")
            if not (readable or writable):
                self._check_size()
        return reply

    def _check_size(self) -> None:
        """Each process has its own limit. This one is on all of them together."""
        family = self._family()
        with suppress(psutil.Error):
            if len(family) > MOST_PROCESSES or sum(p.memory_info().rss for p in family) > MEMORY:
                raise Stopped("Your function used too much memory, or too many processes.")

    def _family(self) -> list[psutil.Process]:
        with suppress(psutil.Error):
            first = psutil.Process(self.process.pid)
            return [first, *first.children(recursive=True)]
        return []


def _trial_from(reply: bytes) -> Trial:
    """Trust nothing in a reply but its numbers, and those only as the student's result."""

    def revive(value: dict) -> Any:
        if "numbers" not in value:
            return value
        return np.array(value["numbers"], float).reshape(value["shape"])[()]

    try:
        said = json.loads(reply, object_hook=revive)
        words = {
            field: str(said[field] or "")[:3000] for field in ("error", "complaint", "printed")
        }
        flags = {field: bool(said[field]) for field in ("was_stopped", "is_unfinished")}
        return Trial(said["result"], said["slopes"], **words, **flags)  # type: ignore[arg-type]
    except (ValueError, LookupError, TypeError, RecursionError, OverflowError):
        raise Stopped("Your function wrote over its own result.") from None
