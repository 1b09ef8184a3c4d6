"""What a lasting process does between requests, so that none of them waits for it."""

import gc

from vglint.workspace.workspaces import Workspaces

_ROUNDS_BETWEEN_THAWS = 200


class Tidier:
    def __init__(self, workspaces: Workspaces) -> None:
        self._workspaces = workspaces
        self._rounds = 0
        # A full collection in the middle of a request would cost more than the request.
        gc.set_threshold(200_000, 100, 100)

    def tidy(self, *, is_thorough: bool = False) -> None:
        """Saves the cache, collects the last requests' indexes, and sets aside what lives on."""
        self._workspaces.save()
        self._rounds += 1
        if is_thorough or self._rounds % _ROUNDS_BETWEEN_THAWS == 0:
            gc.unfreeze()  # What was set aside may have died since.
        gc.collect()
        gc.freeze()
