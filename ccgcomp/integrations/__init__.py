"""Adapters that let other libraries use a composer."""
