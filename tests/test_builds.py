import os
import venv
import zipfile

import pytest

from tests.helpers import write_folder
from tokcensus.errors import TokcensusError
from tokcensus.verify.environments import prepare


def publish(index, name, version):
    """Adds an empty wheel to a folder that uv reads as its only index."""
    (index / name).mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(index / name / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        info = f"{name}-{version}.dist-info"
        wheel.writestr(f"{name}/__init__.py", "")
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")
    links = (f'<a href="{path.name}">{path.name}</a>' for path in (index / name).glob("*.whl"))
    (index / name / "index.html").write_text("".join(links))


def test_latest_is_looked_up_anew_and_is_the_release_of_that_name(tmp_path, monkeypatch):
    index = tmp_path / "index"
    for name in [name for name in os.environ if name.startswith("UV_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("UV_DEFAULT_INDEX", index.as_uri())
    monkeypatch.setenv("UV_CACHE_DIR", str(tmp_path / "uv"))
    monkeypatch.setenv("TOKCENSUS_CACHE", str(tmp_path / "cache"))
    for name in ("transformers", "sentencepiece", "protobuf", "jinja2", "pillow"):
        publish(index, name, "1.0.0")
    first = prepare("latest")
    assert first == prepare("1.0.0")
    assert first.label == "1.0.0"

    publish(index, "transformers", "1.1.0")
    publish(index, "transformers", "2.0.0rc1")
    assert prepare("latest").label == "1.1.0"
    with pytest.raises(TokcensusError, match=r"^cannot install transformers 3.0.0: [^\n]+$"):
        prepare("3.0.0")


def test_an_existing_environment_is_read_and_left_alone(tmp_path):
    home, source = tmp_path / "my env", tmp_path / "src/transformers/__init__.py"
    venv.create(home, symlinks=True)
    with pytest.raises(TokcensusError, match="has no transformers"):
        prepare(str(home))

    site = next(home.glob("lib/*/site-packages"))
    source.parent.mkdir(parents=True)
    source.write_text('__version__ = "5.1.0.dev0"\n')
    (site / "editable.pth").write_text(str(tmp_path / "src"))
    before = sorted(tmp_path.rglob("*"))
    builds = [prepare(str(home))]
    assert builds == [prepare(str(home / "bin/python"))]
    assert builds[0].label.startswith("5.1.0.dev0+")
    assert sorted(tmp_path.rglob("*")) == before

    source.with_name("patch.py").write_text("legacy = False\n")
    builds.append(prepare(str(home)))
    (site / "tokenizers.dist-info").mkdir()
    for version in ("0.22.0", "0.23.0"):
        (site / "tokenizers.dist-info/METADATA").write_text(f"Name: tokenizers\nVersion: {version}\n")
        builds.append(prepare(str(home)))
    for binary in (b"as released", b"patched"):
        write_folder(site / "tokenizers", {"__init__.py": b"", "tokenizers.abi3.so": binary})
        builds.append(prepare(str(home)))
    assert len({build.id for build in builds}) == len({build.label for build in builds}) == 6


@pytest.mark.parametrize("spec", ["", "newest", "~nobody-at-all/env", "python0", __file__])
def test_an_unknown_build_is_refused(spec):
    with pytest.raises(TokcensusError, match="is not a version of transformers"):
        prepare(spec)
