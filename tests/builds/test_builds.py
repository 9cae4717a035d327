import os
import ssl
import subprocess
import sys
import threading
import venv
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from tests.helpers import call_cli, call_json, write_folder
from tokcensus.builds.environments import prepare
from tokcensus.builds.releases import releases_in
from tokcensus.builds.series import prepare_series
from tokcensus.builds.specs import range_of
from tokcensus.errors import TokcensusError

PACKAGES = ("transformers", "sentencepiece", "protobuf", "jinja2", "pillow")


def site_of(build):
    return next(build.python.parents[1].glob("lib/*/site-packages"))


def publish(index, name, version, source="", python=">=3"):
    """Adds an empty wheel to a folder that uv reads as its only index."""
    (index / name).mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(index / name / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        info = f"{name}-{version}.dist-info"
        wheel.writestr(f"{name}/__init__.py", source)
        wheel.writestr(
            f"{info}/METADATA",
            f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\nRequires-Python: {python}\n",
        )
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", f"{name}/__init__.py,,\n")
    links = (f'<a href="{path.name}">{path.name}</a>' for path in (index / name).glob("*.whl"))
    (index / name / "index.html").write_text("".join(links))


@pytest.fixture
def index(tmp_path, monkeypatch):
    """The only index that pip and uv know, and a working folder and a home with nothing in them."""
    for name in [name for name in os.environ if name.startswith(("UV_", "PIP_"))]:
        monkeypatch.delenv(name)
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    settings = {
        "PIP_INDEX_URL": (tmp_path / "index").as_uri(),
        "PIP_CONFIG_FILE": os.devnull,
        "XDG_CONFIG_HOME": tmp_path / "config",
        "UV_CACHE_DIR": tmp_path / "uv",
        "TOKCENSUS_CACHE": tmp_path / "here/cache",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    for name in PACKAGES:
        publish(tmp_path / "index", name, "1.0.0")
    return tmp_path / "index"


def test_a_moving_name_is_looked_up_anew_and_is_the_release_of_that_name(index):
    first = prepare("latest")
    assert first == prepare("1.0.0") == prepare("1") == prepare("1.0")
    assert first.label == "1.0.0"

    for version in ("1.0.1", "1.1.0", "2.0.0rc1"):
        publish(index, "transformers", version)
    assert [prepare(spec).label for spec in ("latest", "1", "1.0")] == ["1.1.0", "1.1.0", "1.0.1"]
    with pytest.raises(TokcensusError, match=r"^cannot install transformers 3.0.0: [^\n]+$"):
        prepare("3.0.0")


@pytest.fixture
def releases(index):
    for version in (
        "4.34.0",
        "4.56.0",
        "4.56.2",
        "4.57.0",
        "4.57.1",
        "5.0.0",
        "5.2.0",
        "5.2.1",
        "5.3.0rc1",
        "5.10.0",
    ):
        publish(index, "transformers", version)


def test_a_range_has_the_newest_patch_of_each_minor_release(releases):
    wanted = {
        "4.56..latest": ["4.56.2", "4.57.1", "5.0.0", "5.2.1", "5.10.0"],
        "4.56.0..5.2.0": ["4.56.0", "4.57.1", "5.0.0", "5.2.0"],
        "v4.34..4": ["4.34.0", "4.56.2", "4.57.1"],
        "5..5.2": ["5.0.0", "5.2.1"],
        "5.2.0..5.2": ["5.2.0", "5.2.1"],
        "5.10..latest": ["5.10.0"],
    }
    assert {spec: releases_in(range_of(spec)) for spec in wanted} == wanted
    assert [range_of(spec) for spec in ("..", "../transformers", "5.2")] == [None] * 3


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("5.10..5.2", "runs backwards"),
        ("latest..5.2", "runs backwards"),
        ("5.90..5.99", "has no such release"),
        ("5.1..latest", "names 5.1, and transformers has no such release"),
        ("4.20..latest", "starts at 4.34 or later"),
        ("4.57..", "needs both ends"),
    ],
)
def test_a_wrong_range_gets_one_line(releases, spec, cause):
    with pytest.raises(TokcensusError, match=rf"^[^\n]*{cause}[^\n]*$"):
        prepare_series([spec])


def test_a_release_that_needs_another_python_leaves_the_rest_of_its_range(releases, index):
    publish(index, "transformers", "5.1.0", python=">=3.98")
    series = prepare_series(["5.0..5.2"])
    assert (series.labels, [build.label for build in series.builds]) == (
        ["5.0.0", "5.1.0", "5.2.1"],
        ["5.0.0", "5.2.1"],
    )
    assert "Python >=3.98" in series.unavailable["5.1.0"]
    with pytest.raises(TokcensusError, match=r"cannot install transformers 5\.1\.0"):
        prepare_series(["5.0.0", "5.1.0"])


def test_environments_share_their_files_and_clearing_takes_nothing_else(releases, index, tmp_path):
    publish(index, "jinja2", "2.0.0", "#" * 1_000_000)
    builds = prepare_series(["4.57..5.2"]).builds
    assert len({(site_of(build) / "jinja2/__init__.py").stat().st_ino for build in builds}) == 1
    use = call_json("cache")
    assert (use["builds"], 1e6 < use["build_bytes"] < 2e6) == (["4.57.1", "5.0.0", "5.2.1"], True)

    mine = dict.fromkeys(("results/table.csv", "environments/mine.yml", "notes.txt"), b"mine")
    cache = write_folder(tmp_path / "here/cache", mine)
    assert "transformers (3): 4.57.1" in call_cli("cache", "--clear").stdout
    assert {path.relative_to(cache).as_posix() for path in cache.rglob("*") if path.is_file()} == mine.keys()
    assert prepare("5.0.0") == builds[1]


PINS = 'constraint-dependencies = ["transformers<2"]\noverride-dependencies = ["transformers==1.0.0"]\n'


@pytest.mark.parametrize("place", ["here/uv.toml", "here/pyproject.toml", "config/uv/uv.toml", "variables"])
def test_no_pin_of_the_user_s_chooses_the_build(index, tmp_path, monkeypatch, place):
    publish(index, "transformers", "2.0.0")
    write_folder(
        tmp_path,
        {place: ("[tool.uv]\n" * ("pyproject" in place) + PINS).encode(), "pins": b"transformers==1.0.0"},
    )
    for name in ("UV_CONSTRAINT", "UV_OVERRIDE") if place == "variables" else ():
        monkeypatch.setenv(name, str(tmp_path / "pins"))
    assert [prepare(spec).label for spec in ("latest", "2.0.0")] == ["2.0.0", "2.0.0"]


def test_an_extra_index_neither_hides_the_newest_release_nor_displaces_pip_s(index, tmp_path, monkeypatch):
    publish(index, "transformers", "2.0.0")
    publish(tmp_path / "extra", "transformers", "1.0.0")
    monkeypatch.setenv("UV_EXTRA_INDEX_URL", (tmp_path / "extra").as_uri())
    monkeypatch.setenv("UV_FIND_LINKS", "../index/jinja2")
    entry = f'[[index]]\nname = "torch"\nurl = "{(tmp_path / "extra").as_uri()}"\nexplicit = true\n'
    write_folder(tmp_path, {"config/uv/uv.toml": entry.encode()})
    assert prepare("latest").label == "2.0.0"


def test_nothing_is_installed_or_imported_from_the_working_folder(index, tmp_path):
    publish(tmp_path / "here/wheels", "jinja2", "9.0.0")
    planted = f"open({str(tmp_path / 'ran')!r}, 'w')".encode()
    modules = ("pip/__init__.py", "loky/__init__.py", "random.py")
    write_folder(
        tmp_path / "here", {"uv.toml": b'find-links = ["wheels/jinja2"]'} | dict.fromkeys(modules, planted)
    )
    assert [path.name for path in site_of(prepare("1.0.0")).glob("jinja2-*")] == ["jinja2-1.0.0.dist-info"]
    pool = "from tokcensus.processes import *\nwith worker_pool() as pool: pool.submit(abs, 1).result()"
    subprocess.run([sys.executable, "-P", "-c", pool], check=True)
    assert not (tmp_path / "ran").exists()


def test_an_environment_is_checked_whenever_it_is_used(index):
    build = prepare("1.0.0")
    source = site_of(build) / "transformers/__init__.py"
    source.unlink()  # it is a hard link into uv's cache
    source.write_text('__version__ = "5.27.1"')
    assert (prepare("1.0.0"), source.read_text()) == (build, "")
    (lost := site_of(build) / "jinja2/__init__.py").unlink()
    assert (prepare("1.0.0"), lost.exists()) == (build, True)

    publish(index, "transformers", "2.0.0", '__version__ = "1.0.0"')
    with pytest.raises(TokcensusError, match=r"1\.0\.0 was installed in its place"):
        prepare("2.0.0")


KILLED_WHILE_INSTALLING = """
import os, shutil, sys
from tokcensus.builds import environments
def run_uv(goal, *arguments, real=environments.run_uv):
    real(goal, *arguments)
    if "install" in arguments:
        python = arguments[arguments.index("--python") + 1]
        os.system(f"rm {os.path.dirname(python)}/../lib/*/site-packages/transformers/__init__.py")
        os.kill(os.getpid(), 9)
environments.run_uv = run_uv
environments.prepare("1.0.0")
"""


def test_a_kill_during_an_install_leaves_nothing_that_is_used(index):
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_INSTALLING], check=False).returncode == -9
    build = prepare("1.0.0")
    assert (site_of(build) / "transformers/__init__.py").exists()
    assert [path for path in build.python.parents[2].iterdir() if path.is_dir()] == [build.python.parents[1]]


def test_further_packages_make_another_build_of_the_same_release(index):
    publish(index, "fugashi", "1.0.0")
    plain, more = prepare("1.0.0"), prepare("1.0.0", ["fugashi"])
    assert (more.label, more.id != plain.id) == (plain.label, True)
    assert [(site_of(build) / "fugashi").exists() for build in (plain, more)] == [False, True]


def test_the_index_and_certificate_of_pip_conf_or_of_the_user_s_uv_toml_are_used(
    index, tmp_path, monkeypatch
):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=index))
    server.socket = context.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    for name in ("PIP_INDEX_URL", "SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    url = f"https://127.0.0.1:{server.server_port}"
    (tmp_path / "pip.conf").write_text(
        f"[global]\nindex-url = {url}\nextra-index-url =\ncert = {tmp_path}/ca.pem\n"
    )
    try:
        assert prepare("latest").label == "1.0.0"
    finally:
        server.shutdown()
        server.server_close()

    for name in PACKAGES:
        publish(tmp_path / "other", name, "3.0.0")
    entry = f'[[index]]\nurl = "{(tmp_path / "other").as_uri()}"\ndefault = true\n'
    write_folder(tmp_path, {"config/uv/uv.toml": entry.encode()})
    assert prepare("latest").label == "3.0.0"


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
