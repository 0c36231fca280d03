"""Fine-tunes a small model to rewrite tool descriptions. The command `mcp-desc-train` is its only public surface.

Every score, check and prompt comes from the `mcp_desc` binding, so a model is trained for what a device will serve.
"""


class Failure(Exception):
    """A fault that the user can mend. Its text names the cause."""
