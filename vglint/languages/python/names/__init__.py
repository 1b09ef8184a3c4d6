"""The facts that resolution needs: the names that one file binds, imports and uses."""
