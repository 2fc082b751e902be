"""Microsoft's and Google's services on loopback. See docs/maintainers/simulators.md."""
