"""The user's machine: hosts' settings, the kit, `doctor`, timers and imports."""
