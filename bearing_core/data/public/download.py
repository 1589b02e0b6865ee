"""Fetching records: checked against their checksum, never half-written, and once when two people ask together."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pooch
import requests
from filelock import FileLock

from bearing_core.data.public.catalogue import Record
from bearing_core.errors import InputError

Progress = Callable[[Record, int], None]


class DownloadError(InputError):
    def __init__(self, record: Record, cause: str) -> None:
        super().__init__(
            f"Could not download {record.file}: {cause}. To place it by hand, save {record.url} in {record.path.parent}"
        )
        self.record, self.cause = record, cause


def fetch(
    records: Sequence[Record], *, progress: Progress = lambda *_: None, timeout: float = 20, retries: int = 3
) -> None:
    """Download the records that are missing or damaged. `progress` gets the record and the bytes done of all."""
    done = 0

    def report(received: int) -> None:
        progress(record, done + received)

    # The default condition comes first, so that a download that breaks off is of use.
    for record in sorted(records, key=lambda record: not record.is_at(*record.rig.condition())):
        try:
            if not record.is_usable():
                _fetch_one(record, report, timeout, retries)
        except (OSError, ValueError) as error:
            raise DownloadError(record, _cause(error)) from error
        done += record.bytes
        progress(record, done)


def _fetch_one(record: Record, report: Callable[[int], None], timeout: float, retries: int) -> None:
    def stream(url: str, output: str, _: object) -> None:
        with requests.get(url, stream=True, timeout=timeout) as response, Path(output).open("wb") as file:
            response.raise_for_status()
            for chunk in response.iter_content(2**17):
                file.write(chunk)
                if file.tell() > record.bytes:
                    raise ValueError("longer than the catalogue says")
                report(file.tell())
        Path(output).chmod(0o644)  # temporary files are private, but a server's user must read what its admin fetched

    record.path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(record.path.with_name(f"{record.name}.lock")):
        if record.is_usable():  # someone else held the lock and fetched it
            return
        if record.present:
            record.path.replace(record.path.with_name(f"{record.name}.damaged"))
        pooch.get_logger().setLevel("WARNING")
        pooch.create(
            path=record.path.parent,
            base_url="",
            urls={record.file: record.url},
            registry={record.file: record.sha256},
            retry_if_failed=retries,
        ).fetch(record.file, downloader=stream)


def _cause(error: Exception) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.RequestException):
        return "the connection failed or broke off"
    if isinstance(error, OSError):
        return "the data folder cannot be written to"
    return "what arrived was not the expected file"
