#!/usr/bin/env bash
# Checks Oteai for Windows and macOS, from Debian or Ubuntu on x86-64. All that it makes is in target/cross.
#
#   scripts/other-systems.sh check   type-checks the command and the Python bindings for both
#   scripts/other-systems.sh wine    builds them for Windows, and tests them under Wine; needs micromamba
#
# `wine PROGRAM` compares the games with those of a Linux command that is built already.
set -euo pipefail
cd "$(dirname "$0")/.."
windows=x86_64-pc-windows-msvc macos=aarch64-apple-darwin cross=$PWD/target/cross
own_path=$PATH

# Unpacks these packages of conda-forge's into a folder, and nothing that they depend on.
unpack() {
    micromamba create --quiet --yes --no-deps --channel conda-forge --prefix "$@"
}

if [ -d "$(rustc --print target-libdir --target $windows)" ] && [ -d "$(rustc --print target-libdir --target $macos)" ]; then
    :
elif command -v micromamba >/dev/null; then
    # A standard library fits only its own compiler.
    [ -d "$cross/rust/lib/rustlib/$macos" ] ||
        unpack "$cross/rust" {rust,rust-std-{x86_64-unknown-linux-gnu,$windows,$macos}}=1.94.0
    PATH=$cross/rust/bin:$PATH
else
    rustup target add $windows $macos
fi

check() {
    # Nothing is linked, so an empty archive can stand for the few lines of C in a dependency.
    mkdir -p "$cross/bin"
    cat >"$cross/bin/empty-archive" <<'END'
#!/bin/sh
for word; do case $word in *.a) : >"${word#-out:}" ;; esac; done
END
    chmod +x "$cross/bin/empty-archive"
    PATH=$PATH:$cross/bin
    for target in $windows $macos; do
        export "CC_${target//-/_}=true" "AR_${target//-/_}=empty-archive"
    done
    cargo clippy --locked --target-dir "$cross/check" --target $windows --target $macos \
        -p oteai-arena -p oteai-python -- -D warnings
}

under_wine() {
    local wine=/usr/lib/wine/wine64 python=$cross/python built=$cross/build/$windows/debug
    if [ ! -x $wine ] || ! command -v x86_64-w64-mingw32-gcc >/dev/null; then
        echo "error: first install the packages wine64 and gcc-mingw-w64-x86-64-win32" >&2
        exit 2
    fi
    if [ ! -d "$python/Lib/site-packages/pytest" ]; then
        CONDA_OVERRIDE_WIN=10 unpack "$python" --platform win-64 \
            python=3.11 vc14_runtime libffi=3.4 libzlib bzip2 liblzma openssl libexpat
        # NumPy 2 needs functions that Wine 8 lacks.
        python3 -m pip install --quiet --target "$python/Lib/site-packages" --platform win_amd64 \
            --python-version 3.11 --only-binary :all: 'numpy<2' typing-extensions pytest colorama
    fi
    export WINEPREFIX=$cross/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_LINKER=$PWD/scripts/link-for-wine.sh
    export CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUNNER=$wine
    export "CC_${windows//-/_}=x86_64-w64-mingw32-gcc" "AR_${windows//-/_}=rust-lld -flavor link /lib"
    PATH=$PATH:$(rustc --print target-libdir)/../bin
    # Wine 8 also lacks the library from which Rust takes random bytes.
    $wine wineboot 2>/dev/null
    x86_64-w64-mingw32-gcc -shared -x c - -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" <<<'
        unsigned char SystemFunction036(void *, unsigned long);
        int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }'
    local flags=(--locked --target-dir "$cross/build" --target "$windows")
    cargo test "${flags[@]}" --tests -p oteai-system -p oteai-gtp
    cargo build "${flags[@]}" -p oteai-arena -p oteai-python

    rm -rf "$python/Lib/site-packages/oteai" "$cross"/games-*
    cp -r crates/python/oteai "$python/Lib/site-packages/"
    cp "$built/oteai_native.dll" "$python/Lib/site-packages/oteai/_native.pyd"
    # Python cannot start under Wine on every kind of file, so it gets pipes.
    : | OTEAI=Z:$built/oteai.exe $wine "$python/python.exe" -m pytest --quiet -p no:cacheprovider \
        crates/python/tests/test_systems.py 2>&1 | cat

    # Wine turns this signal into Ctrl-C. The run must stop in good order, and sum up.
    local said status=0
    said=$(timeout --foreground --preserve-status --signal INT 10 $wine "$built/oteai.exe" \
        match mcts:playouts=100 heuristic --games 1000000) || status=$?
    [[ $status = 130 && $said = *Elo* ]] || { echo "error: Ctrl-C gave status $status: $said" >&2 && exit 1; }

    scripts/sample-games.sh "$cross/games-windows" $wine "$built/oteai.exe"
    (($#)) || set -- cargo run --locked --quiet --
    PATH=$own_path scripts/sample-games.sh "$cross/games-linux" "$@"
    diff "$cross"/games-{linux,windows}.txt
    echo "The $(wc -l <"$cross/games-linux.txt") sample games are the same on Linux and under Wine."
}

case ${1-} in
    check) check ;;
    wine) under_wine "${@:2}" ;;
    *) echo "usage: $0 check|wine" >&2 && exit 2 ;;
esac
