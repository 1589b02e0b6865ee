"""The Diagnose page and the upload view, in a real browser."""

import io
import json

import pytest
from scipy.io import savemat

from bearing_core import KnowledgeBase, read_recording
from bearing_core.cli import main
from bearing_core.data.public.simulation import snapshot
from tests.support.browser import errors_on, go_to, serving, settle, visit, visitor
from tests.support.own_rig import AWKWARD, labelled, npy, recording, wav, write, zipped

BUILDING = "diagnose?tab=Build+a+knowledge+base"
SESSION_SECONDS = 3  # how long Streamlit itself remembers a visitor whose connection broke


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    options = ("--server.maxUploadSize", "20", "--server.disconnectedSessionTTL", str(SESSION_SECONDS))
    with serving(tmp_path_factory.mktemp("no-recordings"), *options) as running:
        yield running


@pytest.fixture
def arrive(browser, server):
    pages = []

    def arrive(address):
        pages.append(page := visitor(browser, viewport={"width": 1366, "height": 1600}))
        visit(page, server.url + address)
        return page

    yield arrive
    for page in pages:
        assert errors_on(page) == []
        page.context.close()


def upload(page, key, files):
    field = page.locator(f'[class*="st-key-upload-{key}"] input[type=file]').element_handle()
    field.set_input_files([{"name": name, "mimeType": "", "buffer": content} for name, content in files.items()])
    page.wait_for_function("field => !field.isConnected", arg=field)  # the uploader is replaced once it has been read
    settle(page)


def click(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def fill(page, label, text):
    page.get_by_label(label, exact=True).and_(page.locator("input")).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def download(page, name):
    with page.expect_download() as started:
        page.get_by_role("button", name=name).first.click()
    return started.value.path().read_bytes()


def type_class(page, row, text, *, enter=True):
    """The table is a canvas, so its cells are reached by keyboard."""
    table, place = page.locator('[data-testid="stDataFrame"]'), {"x": 30, "y": 35 * row + 52}
    table.hover(position=place)
    table.click(position=place, delay=200)
    for key in ("ArrowRight", "Enter"):
        page.wait_for_timeout(300)
        page.keyboard.press(key)
    page.locator("#portal textarea").fill(text)
    if enter:
        page.keyboard.press("Enter")
        settle(page)


def text_of(page):
    return page.locator('[data-testid="stMain"]').inner_text().replace("\u2060", "")


def classes_shown(page):
    heading, *rows = (row.split("\t") for row in page.locator(".table").first.locator("tr").all_inner_texts())
    return {row[0]: row[heading.index("Answer")] for row in rows}


def mat(samples):
    content = io.BytesIO()
    savemat(content, {"x": samples[:, None]})
    return content.getvalue()


def test_the_example_needs_no_recordings(arrive):
    page = arrive("diagnose")
    click(page, "Try an example")
    assert all(words in text_of(page) for words in ("Inner 14 mil", "Outer race", "Simulated data"))
    assert page.locator(".js-plotly-plot").count() == 3


def test_hit_sm_from_upload_to_another_browser_and_the_command_line(arrive, real_data, tmp_path, capsys):
    known, unknown, truth = {}, {}, {}
    for number, label in enumerate(("OR5", "IR2", "Normal", "IR8", "OR2", "IR5", "OR8")):
        samples = read_recording(real_data / "hit-sm" / f"{label}_900.mat", rate=51_200).samples
        known[f"r{number}.mat"], unknown[f"u{3 * number % 7}.mat"] = mat(samples[:98_304]), mat(samples[-65_536:])
        truth |= {f"r{number}.mat": label, f"u{3 * number % 7}.mat": label}
    rows = "".join(f"{name},{truth[name]}\n" for name in list(known)[1:])

    teacher = arrive(BUILDING)
    upload(teacher, "labelled", known | {"recordings.csv": f"file,class\n{rows}".encode()})
    assert "does not state its sampling rate" in text_of(teacher)
    fill(teacher, "Sampling rate (Hz)", "51200")
    type_class(teacher, 0, "OR5")
    click(teacher, "Build from “Your recordings”")
    saved, table = download(teacher, "Save"), download(teacher, "Download the table")

    colleague = arrive("diagnose")
    upload(colleague, "base", {"rig.bkb": saved})
    upload(colleague, "unknown", unknown)
    for label, text in (("Sampling rate (Hz)", "51200"), ("Shaft speed (rpm)", "900"), ("Bearing", "6205")):
        fill(colleague, label, text)
    assert classes_shown(colleague) == {name: truth[name] for name in unknown}

    folder, learnt = write(tmp_path / "known", known | {"recordings.csv": table}), tmp_path / "rig.bkb"
    assert main(["learn", str(folder), "-o", str(learnt)]) == 0
    assert learnt.read_bytes() == saved
    capsys.readouterr()
    facts = ["--rate", "51200", "--rpm", "900", "--bearing", "6205"]
    assert main(["diagnose", str(write(tmp_path / "new", unknown)), "-k", str(learnt), *facts, "--json"]) == 0
    printed, downloaded = json.loads(capsys.readouterr().out), json.loads(download(colleague, "JSON"))
    assert [row | {"file": ""} for row in printed] == [row | {"file": ""} for row in downloaded]


def test_one_visitors_upload_is_invisible_to_another_even_under_the_same_name(arrive):
    first = arrive(BUILDING)
    upload(first, "labelled", {"a.wav": wav(recording("healthy")), "b.wav": wav(recording("inner"))})
    click(first, "Build from")

    second = arrive("diagnose?" + first.url.partition("?")[2])
    assert "dataset=own" in second.url
    assert "recordings that are not here" in text_of(second)
    assert "a.wav" not in second.content() and "A knowledge base of" not in text_of(second)

    upload(second, "labelled", {"a.wav": wav(recording("inner")), "b.wav": wav(recording("healthy"))})
    click(second, "Build from")
    for page, fault, label in ((first, "inner", "b"), (second, "inner", "a")):
        click(page, "Diagnose with it")
        assert "pump.wav" not in page.content()
        upload(page, "unknown", {"pump.wav": wav(recording(fault, 3))})
        assert f"Grades: {label} " in text_of(page)


def test_bad_files_and_other_pages_lose_nothing_that_was_entered(arrive):
    page = arrive(BUILDING)
    upload(page, "labelled", {f"{fault}.npy": npy(recording(fault)) for fault in ("healthy", "inner")})
    fill(page, "Sampling rate (Hz)", "12000")
    type_class(page, 1, "worn")
    click(page, "Build from")
    saved = download(page, "Save")

    bad = {"a.csv": b"", "cut.zip": zipped(labelled())[:900], "big.zip": zipped({"a.csv": bytes(30_000_000)})}
    upload(page, "labelled", bad)
    upload(page, "base", {"rig.bkb": saved[:-30]})
    for sentence in (
        "a.csv is empty",
        "cut.zip cannot be opened",
        "past the limit of 20 MB",
        "rig.bkb cannot be opened",
    ):
        assert sentence in text_of(page)

    click(page, "Features", "link")
    assert "Your recordings" in text_of(page)
    click(page, "Diagnose", "link")
    click(page, "Build a knowledge base", "tab")
    assert b"inner.npy,worn,12000" in download(page, "Download the table")
    assert KnowledgeBase.from_bytes(download(page, "Save")).classes == ("healthy", "worn")


def test_names_stay_text_on_every_page(arrive):
    faults = dict(zip(AWKWARD, ("healthy", "inner", "outer", "ball"), strict=True))
    page = arrive(BUILDING)

    def check():
        main = page.locator('[data-testid="stMain"]')
        assert errors_on(page) == []
        assert main.locator('img[src="x"], a[href="a"]').count() == 0
        assert not {"bold", "b", "x"} & set(
            main.locator("strong, b, tspan[style*=bold], .katex annotation").all_text_contents()
        )

    upload(page, "labelled", {f"{label}.wav": wav(recording(fault)) for label, fault in faults.items()})
    click(page, "Build from")
    check()
    click(page, "Diagnose with it")
    upload(page, "unknown", {f"{label}.wav": wav(recording(fault, 3)) for label, fault in faults.items()})
    assert set(classes_shown(page).items()) == {(f"{label}.wav", label) for label in AWKWARD}
    assert f"Grades: {AWKWARD[0]} " in text_of(page)
    check()
    for title in ("Datasets", "Features", "Knowledge base", "Compare"):
        click(page, title, "link")
        check()


def test_an_open_question_is_pointed_out_beside_the_build_button(arrive):
    page = arrive(BUILDING)
    upload(page, "labelled", {f"{fault}.npy": npy(recording(fault)) for fault in ("inner", "outer")})
    assert page.get_by_text("cannot be chosen yet").count() == 1
    fill(page, "Sampling rate (Hz)", "12000")
    assert page.get_by_text("cannot be chosen yet").count() == 0


def classes_saved(page):
    return set(KnowledgeBase.from_bytes(download(page, "Save")).classes)


def test_every_file_of_a_mixed_upload_gets_a_row_or_a_lasting_remark(arrive):
    page = arrive(BUILDING)
    good = {f"{fault}.wav": wav(recording(fault)) for fault in ("healthy", "inner")}
    upload(page, "labelled", good | {"huge.csv": bytes(21_000_000), "photo.jpg": b"\xff\xd8\xff", "rig.bkb": b"PK"})
    upload(page, "labelled", {"outer.wav": wav(recording("outer"))})
    page.reload()
    settle(page)
    for words in ("your 3 recordings", "huge.csv was not uploaded", "photo.jpg", "rig.bkb is a knowledge base"):
        assert words in text_of(page)

    upload(page, "labelled", {"ball.npy": npy(recording("ball"))})
    go_to(page, "Compare")
    assert "your own recordings cannot be used yet. ball.npy" in text_of(page)


def test_a_late_correction_is_in_what_is_built_saved_and_reported(arrive, tmp_path):
    page = arrive(BUILDING)
    upload(page, "labelled", {f"{fault}.wav": wav(recording(fault)) for fault in ("healthy", "inner")})
    type_class(page, 0, "sound", enter=False)
    page.get_by_role("button", name="Build from").click(delay=400)
    page.get_by_text("A knowledge base of").wait_for()
    assert classes_saved(page) == {"sound", "inner"}
    type_class(page, 1, "worn", enter=False)
    assert classes_saved(page) == {"sound", "worn"}

    click(page, "Diagnose with it")
    upload(page, "unknown", {"pump.wav": wav(recording("inner", 3))})
    fill(page, "Bearing", "6205")
    for button, rpm in (("JSON", 1700), ("CSV", 1750), ("Report", 1800)):
        page.get_by_role("spinbutton", name="Shaft speed (rpm)").fill(str(rpm))
        report = download(page, button)
        assert f"{rpm:,} rpm".encode() in report

    (path := tmp_path / "report.html").write_bytes(report)
    page.context.set_offline(True)
    page = page.context.new_page()
    page.goto(path.as_uri())
    page.locator("svg, img").first.wait_for()
    assert all(words in page.inner_text("body") for words in ("pump.wav", "worn"))


def test_work_outlasts_a_broken_connection_and_a_reload_until_it_is_forgotten(browser, server):
    page, lines, broken = visitor(browser, viewport={"width": 1366, "height": 1600}), [], []
    page.route_web_socket(
        "**/_stcore/stream", lambda line: line.close() if broken else lines.append((line, line.connect_to_server()))
    )
    visit(page, server.url + BUILDING)
    upload(page, "labelled", {f"{fault}.npy": npy(recording(fault)) for fault in ("healthy", "inner")})
    fill(page, "Sampling rate (Hz)", "12000")
    type_class(page, 1, "worn")
    click(page, "Build from")
    assert "kept for 60 minutes" in text_of(page)

    broken.append(True)
    for end in lines.pop():
        end.close()
    page.wait_for_timeout(1000 * (SESSION_SECONDS + 1))
    broken.clear()
    page.locator('[data-test-connection-state="CONNECTED"]').wait_for()
    settle(page)
    assert lines and classes_saved(page) == {"healthy", "worn"}

    page.reload()
    settle(page)
    assert page.get_by_role("spinbutton", name="Sampling rate (Hz)").input_value() == "12000"
    assert b"inner.npy,worn,12000" in download(page, "Download the table")
    assert not any(cookie["value"] in page.url for cookie in page.context.cookies())

    click(page, "Forget my work")
    page.reload()
    settle(page)
    assert "inner.npy" not in page.content() and "A knowledge base of" not in text_of(page) and not errors_on(page)
    page.context.close()


def test_cwru_files_get_their_channel_at_once_and_a_tally(arrive, real_data):
    page = arrive("diagnose")
    upload(
        page,
        "unknown",
        {
            f"{name}.mat": next(real_data.glob(f"cwru/**/{number}.mat")).read_bytes()
            for name, number in (("inner", 105), ("outer", 130))
        },
    )
    page.get_by_role("combobox", name="Channel").click()
    page.get_by_role("option", name="DE", exact=True).click()
    fill(page, "Sampling rate (Hz)", "12000")
    fill(page, "Bearing", "6205")
    assert "Of 2 files whose classes are known: 2 right" in text_of(page)


def test_a_trend_is_picked_from_and_an_alarm_becomes_a_class(arrive):
    page = arrive("diagnose?tab=Trend")
    assert "First alarm" in page.inner_text("body") and page.get_by_text("Simulated data").count()
    click(page, "Your files", role="radio")
    files = {f"2024-03-{n + 1:02}.wav": wav(snapshot(n, wear=3.0 * (n >= 11))) for n in range(13)}
    upload(page, "trend", {"pump.zip": zipped(files | {"2024-03-20.wav": b"RIFF"})})
    assert "First alarm at pump/2024-03-12.wav" in page.inner_text("body") and page.get_by_text("Not judged").count()
    assert download(page, "CSV").count(b",alarm,") == 2 and b"Bearing trend" in download(page, "Report")

    page.locator(".js-plotly-plot").first.locator(".point").nth(12).click(force=True)
    page.locator('input[value="pump/2024-03-13.wav"]').wait_for()
    settle(page)
    assert page.locator("audio").count() == 1
    click(page, "Keep as the first shot of a new class")
    click(page, "It is kept as “Fault”")
    base = KnowledgeBase.from_bytes(download(page, "Save"))
    assert (base.classes, len(base.baseline)) == (("healthy", "Fault"), 10)
    assert base.diagnose(snapshot(40, wear=3)).label == "Fault"


def test_healthy_recordings_alone_make_a_baseline(arrive):
    page = arrive(BUILDING)
    upload(page, "labelled", {f"healthy_{n}.wav": wav(snapshot(n)) for n in range(3)})
    click(page, "Build from “Your recordings”")
    assert "A baseline of 3 healthy recordings" in page.inner_text("body")
    click(page, "Diagnose with it")
    upload(page, "unknown", {"later.wav": wav(snapshot(9, wear=3))})
    assert "dB above the baseline" in page.inner_text("body") and "Kurtosis" in page.inner_text("body")
    click(page, "Keep as the first shot of a new class")
    assert "A knowledge base of 2 classes" in page.inner_text("body")
    go_to(page, "Datasets")
