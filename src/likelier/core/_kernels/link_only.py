"""Helpers that are optimised once, as part of the kernel that calls them.

Numba makes machine code of each function together with all that it calls, so a helper six calls
deep would go through LLVM seven times.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class LinkOnly(Compiler):  # type: ignore[misc]
    """Numba's usual pipeline, for a function that only compiled code calls."""

    def compile_extra(self, function: Any) -> Any:
        """Compile into a library that keeps the function for its callers."""
        self.state.library = _Library(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """Set a copy aside for callers, and let LLVM drop the original as unused."""
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, "linkonce_odr"),
            (self._final_module, "internal"),
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage
        super()._optimize_final_module()
