"""The registry handle, in this process or connected to a service."""

import threading
import weakref
from collections.abc import Iterable
from ctypes import c_void_p
from typing import Any, Self, cast

from . import _abi
from ._abi import Code, Error, StrPath, size, text
from ._results import Policy, RankedTool, Registration, Selection
from ._tools import Tool, as_file


def mask(content: str, /) -> str:
    """Hides secrets and personal data by the default rules. JSON stays valid."""
    return cast(str, _abi.ask("MaskSensitiveText", None, text(content), None)["text"])


def _id(tool: Tool | str | None) -> _abi.Text:
    return text(tool.id if isinstance(tool, Tool) else tool)


class Registry:
    """Made by `open` or `connect`. It is thread-safe, and closes at the end of a `with` or when it is collected."""

    def __init__(self, _handle: c_void_p) -> None:
        self._handle = _handle
        self._close = weakref.finalize(self, _abi.close, _handle)
        # Requests on one handle take turns in the library anyway; this keeps `close` from freeing it under one.
        self._turn = threading.Lock()

    @classmethod
    def open(
        cls,
        *,
        policy_file: StrPath | None = None,
        pack_file: StrPath | None = None,
        config_dir: StrPath | None = None,
        data_dir: StrPath | None = None,
    ) -> Self:
        """Opens a registry in this process. Without `data_dir`, nothing is written."""
        options = _abi.OpenOptions(
            policy_file=text(policy_file),
            pack_file=text(pack_file),
            config_dir=text(config_dir),
            data_dir=text(data_dir),
        )
        return cls(_abi.acquire("Open", options, None))

    @classmethod
    def connect(cls, socket: StrPath) -> Self:
        """Connects to a running `mcp-desc daemon`."""
        return cls(_abi.acquire("Connect", text(socket), None))

    def close(self) -> None:
        with self._turn:
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(self, name: str, *arguments: object) -> Any:
        with self._turn:
            if not self._close.alive:
                raise Error(Code.INVALID_ARGUMENT, "the registry is closed")
            return _abi.ask(name, self._handle, *arguments)

    def register(self, tools: Iterable[Tool]) -> Registration:
        """Replaces each of these tools' servers whole. On any error nothing changes."""
        return cast(Registration, self._ask("Register", as_file(tools), None))

    def improve(self, tool: Tool | str) -> Selection:
        """The description to serve: a candidate if one is faithful and no worse, else the original."""
        return cast(Selection, self._ask("SelectProtocolDescription", _id(tool)))

    def policy(self, tool: Tool | str) -> Policy:
        """How the tool may be called."""
        return cast(Policy, self._ask("BuildSecurityPolicy", _id(tool)))

    def search(
        self,
        query: str | None = None,
        *,
        k: int = 10,
        server: str | None = None,
        max_bytes: int = 0,
        max_tokens: int = 0,
        explain: bool = False,
        words_only: bool = False,
    ) -> list[RankedTool]:
        """The best `k` tools for a task, or by quality without one. A budget above 0 limits their payload."""
        options = _abi.ViewOptions(
            query=text(query),
            server=text(server),
            max_bytes=size(max_bytes, "max_bytes"),
            max_tokens=size(max_tokens, "max_tokens"),
            explain=explain,
            words_only=words_only,
        )
        return cast(list[RankedTool], self._ask("SelectTopKByQuality", size(k, "k"), options)["tools"])

    def mask(self, content: str, /, *, tool: Tool | str | None = None) -> str:
        """Masks by this registry's rules. With a tool, the text is its JSON arguments, and its policy applies too."""
        return cast(str, self._ask("MaskSensitiveText", text(content), _abi.MaskOptions(tool=_id(tool)))["text"])
