"""Every file of one snapshot, with its summary and its roles."""
