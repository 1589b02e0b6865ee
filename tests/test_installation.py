"""The installed product, away from the checkout. Nothing is downloaded: the dependencies are this environment's."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from pages.uploads.browser import COOKIE
from tests.support.browser import PAGES, errors_on, free_port, serving, visit, visitor, wait_until_up
from tests.support.own_rig import recording, wav
from tests.support.pages import ROOT


def pip(command, *words):
    offline = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")
    subprocess.run([sys.executable, "-m", "pip", command, *offline, *map(str, words)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_serves_every_page_from_another_folder(no_recordings, browser, tmp_path, source):
    if source == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    elif (ROOT / ".git").exists() and shutil.which("git"):
        package = f"git+{ROOT.as_uri()}"
    else:
        pytest.skip("needs git, and a git checkout")
    site = tmp_path / "site"
    pip("install", "--target", site, package)
    assert [path.name for path in site.iterdir() if path.name != "bin" and not path.suffix] == ["bearing_core"]

    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(site)}}
    where = "from bearing_core.commands.serve import app_path; print(app_path())"
    assert str(site) in subprocess.check_output([sys.executable, "-c", where], text=True, **options)
    with serving(no_recordings, command=[shutil.which("bearing-lab", path=site / "bin")], **options) as server:
        page = visitor(browser)
        for path in PAGES:
            visit(page, f"{server.url}{path}?draws=1&methods=box:gra")
            assert not errors_on(page), path
        assert page.get_by_role("button", name="Deploy").count() == 0  # the packed configuration was read
        visit(page, f"{server.url}few-shot?draws=1&lesson=shots")
        page.get_by_text("Lesson 1: One shot against ten").wait_for()


def test_the_example_plug_in_works_throughout_an_installed_wheel(real_data, browser, tmp_path):
    pip("wheel", "--wheel-dir", tmp_path, ROOT)
    pip("install", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    # The example as it stands, and a slow twin that shows which processes fit it.
    witness = """
import os, time
class Witness(LogisticRegression):
    def fit(self, X, y):
        time.sleep(0.5)
        open(f"{os.getpid()}.pid", "w").close()
        return super().fit(X, y)
register_method("slow", make_pipeline(FunctionTransformer(band_levels), Witness(max_iter=1000)))
"""
    example = ROOT / "docs/examples/my_method.py"
    (tmp_path / "slow.py").write_text(example.read_text() + witness)
    command = [shutil.which("bearing-lab", path=tmp_path / "site/bin"), "--plugin", str(example)]
    options = {"cwd": tmp_path, "env": {"PYTHONPATH": str(tmp_path / "site"), "BEARING_LAB_DATA": str(real_data)}}

    def run(words, *more):
        return subprocess.check_output([*command, *words.split(), *more], text=True, **options)

    rows = json.loads(run("compare --plugin slow.py --methods bands,slow --draws 10 --jobs 2 --json"))
    assert rows[0]["accuracy"] == rows[1]["accuracy"] > 90 and len(list(tmp_path.glob("*.pid"))) > 1
    assert "method bands" in run("learn cwru --method bands -o rig.bkb")
    assert "Inner 7 mil" in run("diagnose -k rig.bkb --rate 12000 --channel DE", real_data / "cwru/105.mat")

    with serving(real_data, command=command, **options) as server:
        page = visitor(browser)
        for path in (
            "?shots=1",
            "features?features=bands&look=By+class",
            "knowledge-base?classifier=bands",
            "compare?shots=1",
            "few-shot?methods=bands&window=16384",
            "papers?tab=Beyond+the+papers",
        ):
            visit(page, f"{server.url}{path}&draws=1")
            assert "My bands" in page.get_by_test_id("stMain").inner_text() and not errors_on(page), path
        visit(page, f"{server.url}diagnose")
        page.locator('[class*="st-key-upload-base"] input[type=file]').set_input_files(tmp_path / "rig.bkb")
        page.get_by_text("Method: My bands").wait_for()


def test_the_documented_proxy_serves_under_a_sub_path_with_a_password(no_recordings, browser, tmp_path):
    if not (nginx := shutil.which("nginx")):
        pytest.skip("needs nginx")
    (location,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text("utf-8"), re.DOTALL)
    (tmp_path / "passwords").write_text("class:{PLAIN}secret\n")
    with serving(no_recordings, "--server.baseUrlPath", "bearings", base="bearings/") as server:
        port = free_port()
        location = location.replace("8501", str(server.port)).replace("/etc/nginx/bearings.htpasswd", "passwords")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {} "
            f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            try:
                wait_until_up(proxy, port)
                url = f"http://localhost:{port}/bearings/compare?shots=1&draws=1"
                assert visitor(browser).request.get(url).status == 401
                page = visitor(browser, http_credentials={"username": "class", "password": "secret"})
                visit(page, url)
                assert "PSO-LSSVM" in page.locator(".table").first.inner_text() and not errors_on(page)

                visit(page, url.replace("compare", "diagnose"))
                pump = {"name": "pump.wav", "mimeType": "", "buffer": wav(recording("inner"))}
                page.locator("input[type=file]").first.set_input_files(pump)
                page.get_by_role("button", name="Remove this file").wait_for()
                page.reload()
                page.get_by_role("button", name="Remove this file").wait_for()
                assert [c["path"] for c in page.context.cookies() if c["name"] == COOKIE] == ["/bearings/"]
            finally:
                proxy.kill()
