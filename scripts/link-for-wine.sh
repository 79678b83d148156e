#!/usr/bin/env bash
# Links for Rust's MSVC target with MinGW's libraries in place of Microsoft's, for tests under Wine.
set -euo pipefail
mingw=/usr/x86_64-w64-mingw32/lib
start=crt2.o words=()
for word; do
    case $word in
        /DLL) start=dllcrt2.o words+=("$word") ;;
        /defaultlib:* | legacy_stdio_definitions.lib | /DEBUG | /NATVIS:*) ;;
        */*) words+=("$word") ;;
        *.lib) words+=("$mingw/lib${word%.lib}.a") ;;
        *) words+=("$word") ;;
    esac
done
# Microsoft's runtime has three more names: a stack probe, and two that are referred to but never used.
exec "$(rustc --print target-libdir)/../bin/rust-lld" -flavor link -lldmingw "${words[@]}" \
    "$mingw/$start" "$mingw"/lib{mingw32,mingwex,ucrt,ntdll,kernel32}.a \
    "$(x86_64-w64-mingw32-gcc -print-libgcc-file-name)" /alternatename:__chkstk=___chkstk_ms \
    /alternatename:{_fltused,'??_7type_info@@6B@',__image_base__}=__ImageBase
