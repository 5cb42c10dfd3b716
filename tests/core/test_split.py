"""How the Windows build splits the core. `.ci/wine` compiles and runs the result."""

import re

import pytest

from builder.split import split

PROGRAM = """\
%struct.Board = type { i64 }

@table = internal global [2 x ptr] [ptr @core_block_a000, ptr @core_trace_e000], align 16
@.str = private unnamed_addr constant [9 x i8] c"internal\\00", align 1
@is_main = dso_local global i32 0, align 4
@PyLong_Type = external dllimport global i8, align 8

define dso_local dllexport ptr @PyInit_core() #0 {
  call void @private(ptr @.str)
  ret ptr @table
}

declare dllimport void @private(ptr) #0

define internal void @leave(ptr %0) #0 {
  ret void
}

define internal void @lda(ptr %0) #1 {
  call void @read(ptr %0)
  ret void
}

define internal void @read(ptr %0) #1 {
  call void @leave(ptr @table)
  ret void
}

define internal void @core_block_a000(ptr %0) #0 {
  call void @lda(ptr %0)
  br label %2

2:
  call void @core_trace_e000(ptr %0)
  ret void
}

define internal void @core_trace_e000(ptr %0) #10 {
  call void @core_trace_e000(ptr %0)
  ret void
}

attributes #0 = { nounwind }
attributes #1 = { alwaysinline nounwind }
attributes #10 = { inlinehint nounwind }
"""
SHARED = ["table", ".str", "is_main", "PyInit_core", "leave", "core_block_a000", "core_trace_e000"]


def defined(module):
    return re.findall(r"(?m)^define [^@]*@([\w.]+)", module) + re.findall(r"(?m)^@([\w.]+) = (?!external)", module)


def declared(module):
    return re.findall(r"(?m)^declare [^@]*@([\w.]+)", module) + re.findall(r"(?m)^@([\w.]+) = external", module)


@pytest.mark.parametrize(("size", "count"), [(1, 3), (1000, 2)])
def test_all_but_inline_functions_are_defined_once_and_seen_by_all(size, count):
    modules = split(PROGRAM, size)
    assert len(modules) == count
    names = [name for module in modules for name in defined(module)]
    assert sorted(name for name in names if name not in ("lda", "read")) == sorted(SHARED)
    for module in modules:
        assert sorted(defined(module) + declared(module)) == sorted(set(re.findall(r"@([\w.]+)", module)))
        assert set(re.findall(r"(?m)^define internal .*@(\w+)", module)) <= {"lda", "read"}
        assert not re.search(r"(?m)^@\S+ = (internal|private)", module)


def test_inline_functions_go_where_they_are_used():
    assert [defined(module) for module in split(PROGRAM, 1)[1:]] == [
        ["core_block_a000", "lda", "read"],
        ["core_trace_e000"],
    ]


def test_only_the_linkage_changes():
    first = split(PROGRAM)[0]
    assert '@.str = hidden unnamed_addr constant [9 x i8] c"internal\\00"' in first
    assert "define dso_local dllexport ptr @PyInit_core() #0 {\n  call void @private(ptr @.str)" in first


def test_an_untranslated_core_stays_whole():
    assert len(split(re.sub("block_|trace_", "", PROGRAM))) == 1
