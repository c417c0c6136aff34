import json
import os
import subprocess
import sys

from tests.conftest import ROOT

VALUES = """
import numpy as np
from typing import NamedTuple
NUMBER = IN_MODULE = PASSED_ON = HALF = DEFAULT = OF_CALLEE = OF_INTRINSIC = {n}
TUPLE = (0, ({n}, 0))
ARRAY = np.array([0] * 2000 + [{n}] + [0] * 2000)
DTYPE = {{1: np.int8, 2: np.int16}}[{n}]
FLAGS = {{"reassoc", "contract", "arcp", "nsz"}}
UNCHANGED = 7
Inner = NamedTuple("Inner", [(name, int) for name in {{1: "ab", 2: "ba"}}[{n}]])
Outer = NamedTuple("Outer", [("inner", Inner)])
"""
CALLEES = """
from numba import types
from numba.extending import intrinsic
from tremula.base.jit import kernel
from toy.values import OF_CALLEE, OF_INTRINSIC
@kernel
def reads(): return OF_CALLEE
def emit(context, *_): return context.get_constant(types.int64, OF_INTRINSIC)
@intrinsic
def emitted(typing): return types.int64(), emit
"""
KERNELS = """
import json
from tremula.base.jit import kernel
from toy import IN_PACKAGE, PASSED_ON, values
from toy.callees import emitted, reads
from toy.edited import edited
from toy.values import ARRAY, DEFAULT, DTYPE, HALF, NUMBER, TUPLE, Outer
@kernel
def number(_): return NUMBER
@kernel
def in_module(_): return values.IN_MODULE
@kernel
def in_package(_): return IN_PACKAGE
@kernel
def passed_on(_): return PASSED_ON
@kernel
def derived(_): return DOUBLE // 2
DOUBLE = 2 * HALF
@kernel
def in_tuple(_): return TUPLE[1][0]
@kernel
def in_array(_): return ARRAY[2000]
@kernel
def dtype(_): return 1 if DTYPE(200) < 0 else 2
@kernel
def with_default(value=DEFAULT): return value
@kernel
def default(_): return with_default()
@kernel
def callee(_): return edited()
@kernel
def of_callee(_): return reads()
@kernel
def of_intrinsic(_): return emitted()
@kernel
def fields(outer): return outer.inner.a
kernels = [number, in_module, in_package, passed_on, derived, in_tuple, in_array, dtype, default]
kernels += [callee, of_callee, of_intrinsic, fields]
print(json.dumps({k.__name__: k(Outer(values.Inner(1, 2))) for k in kernels}))
"""
BYSTANDER = """
from tremula.base.jit import kernel
from toy.values import FLAGS, UNCHANGED
@kernel(fastmath=FLAGS)
def bystander(): return UNCHANGED
print(bystander(), len(bystander.stats.cache_hits))
"""


def python(code, folder, **variables):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "engine"), **variables}
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(command, cwd=folder, env=environment, text=True).splitlines()


def test_a_cached_kernel_is_compiled_again_just_when_something_that_it_uses_changes(tmp_path):
    """Each kernel gives n, and so would give the old n if it were stale."""
    (tmp_path / "toy").mkdir()
    for n in (1, 2):
        files = {
            "__init__": f"from toy.values import PASSED_ON\nIN_PACKAGE = {n}",
            "values": VALUES.format(n=n),
            "edited": f"from tremula.base.jit import kernel\n@kernel\ndef edited(): return {n}",
            "callees": CALLEES,
            "kernels": KERNELS,
            "bystander": BYSTANDER,
        }
        for name, source in files.items():
            (tmp_path / "toy" / f"{name}.py").write_text(source)
        results, bystander = python(
            "import toy.kernels, toy.bystander", tmp_path, PYTHONHASHSEED=str(n)
        )
        assert json.loads(results) == dict.fromkeys(json.loads(results), n)
        assert bystander == f"7 {n - 1}"  # The second time, it comes from the cache.


def test_the_engines_stamps_are_the_same_in_every_process(tmp_path):
    script = """
import importlib, pkgutil, sys, tremula
from numba.extending import is_jitted
from tremula.base.kernel_stamp import stamp
names = [module.name for module in pkgutil.walk_packages(tremula.__path__, "tremula.")]
names = [name for name in names if ".neural" not in name and ".cli" not in name]
for name in names[::{order}]:
    for key, value in vars(importlib.import_module(name)).items():
        if is_jitted(value):
            print(name, key, stamp(value).hex())
"""
    first, second = (
        sorted(python(script.format(order=order), tmp_path, PYTHONHASHSEED=str(order + 1)))
        for order in (1, -1)
    )
    assert first == second and len(first) > 50


def test_bounds_checks_catch_a_bad_index_even_in_a_kernel_that_was_cached_without_them(tmp_path):
    (tmp_path / "toy.py").write_text("""
import numpy as np
from tremula.base.jit import kernel
from tremula.parsers.shift_reduce.lanes import rows, store
@kernel(inline="always")
def inlined(row, i): return row[i]
@kernel
def inner(table, i): return inlined(table[0], i)
@kernel
def outer(table, i): return inner(table, i)
@kernel
def vector(table, i):
    store(table, i, 5)
    return i
# Each index is past the end of a view, but inside the array behind it.
for function, table in [(outer, np.arange(4).reshape(2, 2)), (vector, rows(3, 16)[:2])]:
    try:
        print(function(table, 2))
    except IndexError:
        print("caught")
""")
    assert python("import toy", tmp_path, NUMBA_BOUNDSCHECK="0") == ["2", "2"]
    assert python("import toy", tmp_path, NUMBA_BOUNDSCHECK="1") == ["caught", "caught"]
