"""Jupyter's own test suite for kernels, which also checks each message against the protocol's schema."""

import jupyter_kernel_test
import pytest

pytestmark = pytest.mark.usefixtures("_kernelspec")


class TestKernel(jupyter_kernel_test.KernelTests):
    kernel_name = "isarek"
    language_name = "ocaml"
    file_extension = ".ml"

    code_hello_world = 'print_endline "hello, world"'
    code_stderr = 'prerr_endline "oops"'
    code_generate_error = 'failwith "oops"'
    code_inspect_sample = "List.map"
    completion_samples = ({"text": "print_endl", "matches": {"print_endline"}},)
    complete_code_samples = ("1 + 1", "let f x = x;;", "#help")
    incomplete_code_samples = ("let x =", "(1, ", '"open', "(* open", "for i = 0 to 9 do")
    invalid_code_samples = ("let = 3", "1 )")
    code_execute_result = (
        {"code": "6 * 7", "result": "- : int = 42"},
        {"code": 'let name = "isarek"', "result": 'val name : string = "isarek"'},
    )
    code_display_data = ({"code": "Display.image (Vector.create Float32 (4, 4))", "mime": "image/png"},)
    code_history_pattern = "6 ? 7"
    supported_history_operations = ("tail", "range", "search")

    # Nothing in isarek pages text or clears an output.
    test_pager = test_clear_output = None
