import os
import subprocess
import sys

import numpy as np
import wgpu
from PIL import Image

import frameloom
from frameloom.gpu.header_cache import _read, import_backend

COMMAND = """
import sys
from frameloom.cli.main import main
status = main(sys.argv[1:])
import cffi
from frameloom.gpu import backend
print(status, "pycparser" in sys.modules, backend.why_not_native() == "", cffi.FFI is cffi.api.FFI)
"""


def test_a_second_run_parses_no_header_and_a_damaged_cache_is_not_used(tmp_path, photo):
    plate, output = tmp_path / "in.png", tmp_path / "out.png"
    Image.fromarray(photo).save(plate)

    def parses():
        output.unlink(missing_ok=True)
        command = [sys.executable, "-c", COMMAND, "render", "bw", "--plate", plate, "-o", output]
        environment = {**os.environ, "FRAMELOOM_CACHE": str(tmp_path)}
        status, parsed, *rest = subprocess.check_output(command, text=True, env=environment).split()
        assert [status, *rest] == ["0", "True", "True"]
        assert np.array_equal(np.asarray(Image.open(output)), frameloom.render("bw", plate=plate))
        return parsed == "True"

    assert parses()
    (cached,) = (tmp_path / "headers").iterdir()
    assert not parses()
    cached.write_bytes(cached.read_bytes().replace(b"WGPUColor", b"WGPUColas"))
    assert _read(cached) is None


def test_an_unchecked_release_of_wgpu_is_left_to_import_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMELOOM_CACHE", str(tmp_path))
    monkeypatch.setattr(wgpu, "__version__", "0.34.0")
    monkeypatch.delitem(sys.modules, "wgpu.backends.wgpu_native", raising=False)
    import_backend()
    assert "wgpu.backends.wgpu_native" not in sys.modules
    assert not list(tmp_path.iterdir())
