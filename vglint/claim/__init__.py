"""Fresh evidence for claims about things that change: branches, servers and registries."""
