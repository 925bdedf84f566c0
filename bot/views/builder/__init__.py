"""The army builder's private panel. Each control names its draft, and the version that it saw."""
