"""From an agent's event to a verdict. No host is named here."""
