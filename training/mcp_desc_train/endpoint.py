"""A teacher or a judge behind an OpenAI-compatible endpoint. Only masked text is sent."""

import os
from urllib.parse import urlsplit

import mcp_desc

from . import Failure, chat


class Endpoint:
    def __init__(self, url: str, model: str) -> None:
        import openai

        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise Failure("--endpoint takes an http or https URL")
        # A vendor's key goes to that vendor alone, so the client is never left to find one by itself.
        is_openai = (parts.scheme, parts.hostname) == ("https", "api.openai.com")
        self._key = os.environ.get("MCP_DESC_API_KEY") or (os.environ.get("OPENAI_API_KEY") if is_openai else None)
        base = url.rstrip("/").removesuffix("/chat/completions") + ("" if parts.path.strip("/") else "/v1")
        http = openai.DefaultHttpxClient(
            follow_redirects=False, trust_env=parts.hostname not in ("127.0.0.1", "localhost", "::1")
        )
        self._client = openai.OpenAI(
            base_url=base, api_key=self._key or "none", timeout=120, max_retries=3, http_client=http
        )
        self.model = model

    def ask(self, system: str, user: str) -> chat.Answer:
        import openai

        try:
            reply = self._client.chat.completions.create(
                model=self.model,
                messages=[{"role": "system", "content": system}, {"role": "user", "content": mcp_desc.mask(user)}],
                temperature=0,
                max_tokens=1024,
            )
        except openai.OpenAIError as error:
            # Some servers quote the key that they refuse.
            cause = str(error).replace(self._key, "***") if self._key else str(error)
            raise Failure(f"the endpoint of {self.model} failed: {mcp_desc.mask(cause)[:300]}") from None
        if not getattr(reply, "choices", None):
            raise Failure(f"the endpoint of {self.model} gave no chat completion; is it OpenAI-compatible?")
        choice = reply.choices[0]
        return chat.answer(choice.message.content or "", is_cut=choice.finish_reason == "length")
