"""The subset of Python -> the bytes of a WebAssembly module."""
