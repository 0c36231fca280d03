"""The folder of a training stage: its settings, its checkpoints, and at the end its adapter and log.

A stage resumes by itself. It refuses to do so under other settings, since the result would be of neither.
"""

import hashlib
import json
from pathlib import Path

from . import Failure, files


class Stage:
    def __init__(self, run: Path, name: str) -> None:
        self.name, self.folder = name, run / name
        self.adapter = self.folder / "adapter"
        self._settings, self._log = self.folder / "settings.jsonl", self.folder / "log.jsonl"

    @property
    def is_done(self) -> bool:
        return self._log.exists()

    def require(self) -> "Stage":
        if not self.is_done:
            raise Failure(f"{self.folder} has no finished adapter; run `mcp-desc-train {self.name}` first")
        return self

    def settings(self) -> files.Row:
        return files.read(self._settings, "settings")[0]

    def check(self, settings: files.Row) -> None:
        """Settings bind only once there is something to lose."""
        if not (self.is_done or self.checkpoint()):
            return
        old = self.settings()
        if changed := [key for key in settings if old.get(key) != settings[key]]:
            differences = ", ".join(f"--{key.replace('_', '-')} {old.get(key)}" for key in changed)
            raise Failure(f"{self.folder} was begun with {differences}; give that to resume, or move the folder away")

    def begin(self, settings: files.Row) -> None:
        files.write(self._settings, "settings", [settings])

    def checkpoint(self) -> Path | None:
        """The last one that is whole. The trainer writes its state last, so a checkpoint cut short has none."""
        whole = {}
        for state in self.folder.glob("checkpoint-*/trainer_state.json"):
            try:
                whole[json.loads(state.read_bytes())["global_step"]] = state.parent
            except ValueError:
                continue
        return whole[max(whole)] if whole else None

    def digest(self) -> str:
        with (self.adapter / "adapter_model.safetensors").open("rb") as weights:
            return hashlib.file_digest(weights, "sha256").hexdigest()[:16]

    def finish(self, log: list[files.Row]) -> None:
        files.write(self._log, "log", log)

    def log(self) -> list[files.Row]:
        return files.read(self._log, "log")
