import pytest
from PIL import Image

from frameloom.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, photo):
    """Runs a command line in a folder that holds photo.png, and returns its status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    Image.fromarray(photo).save("photo.png")

    def run(line, *more):
        try:
            status = main([*line.split(), *map(str, more)])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
