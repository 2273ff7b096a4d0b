# What Rust's standard library expects of Microsoft's C runtime, which may not be redistributed, and MinGW's lacks.

    .text
    # The same stack probe, under another name.
    .globl __chkstk
__chkstk:
    jmp ___chkstk_ms

    .data
    # Only the addresses of these two are ever used. The second is C++'s `type_info` vtable, which a panic names.
    .globl _fltused
    .globl "??_7type_info@@6B@"
_fltused:
"??_7type_info@@6B@":
    .quad 0
