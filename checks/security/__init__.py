"""Secrets, supply chain and agent settings."""
